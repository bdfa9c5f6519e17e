# `web` exports the two demos, and each shader here, into build/web/.
set(web "${PROJECT_BINARY_DIR}/web")
set(triangle "${PROJECT_SOURCE_DIR}/examples/moving_triangle/triangle.wgsl" --clear 0.3,0.3,0.3
    --set "uniforms.offset=0.35*sin(t),0.25*cos(0.8*t)")
set(commands
    COMMAND bindery::cli export ${triangle} --set uniforms.color=0.9,0.4,0.2,1 -o "${web}/moving_triangle.html"
    COMMAND bindery::cli export ${triangle} -o "${web}/color_triangle.html"
            --set "uniforms.color=0.5+0.5*sin(t),0.5+0.5*sin(t+2.094),0.5+0.5*sin(t+4.188),1")
foreach(name IN ITEMS pulsing_quad dusk pearls coral silk)
  list(APPEND commands COMMAND bindery::cli export "${CMAKE_CURRENT_SOURCE_DIR}/${name}.wgsl" -o "${web}/${name}.html")
endforeach()
add_custom_target(web COMMAND ${CMAKE_COMMAND} -E make_directory "${web}" ${commands}
                  COMMAND ${CMAKE_COMMAND} -E echo "The pages are in ${web}" VERBATIM)
