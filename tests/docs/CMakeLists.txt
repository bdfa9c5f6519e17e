if(NOT BINDERY_INSTALL) # The manual's CMake projects find an installed tree.
  return()
endif()

bindery_test(test_docs SOURCES markdown.c references.c samples.c test_docs.c LINK test_support)
add_dependencies(test_docs bindery bindery_app moving_triangle pulsing_quad)
set_tests_properties(test_docs PROPERTIES COST 100)

set(linker_flags "")
if(CMAKE_C_FLAGS MATCHES "-fsanitize=[a-z,]*address") # As in bindery_program.
  set(linker_flags -Wl,--disable-new-dtags)
endif()

# What the compiler needs after a sample's name, as a list of C strings.
cmake_path(GET BINDERY_WEBGPU_LIBRARY PARENT_PATH libraries)
cmake_path(GET libraries PARENT_PATH dependencies)
separate_arguments(arguments UNIX_COMMAND "${CMAKE_C_FLAGS} ${linker_flags}")
list(APPEND arguments "-I${PROJECT_SOURCE_DIR}/include" "-I${CMAKE_CURRENT_SOURCE_DIR}/contexts"
     "-isystem${BINDERY_WEBGPU_INCLUDE_DIR}")
foreach(layer app gpu wgsl base)
  list(APPEND arguments "$<TARGET_FILE:bindery_${layer}>" "-Wl,-rpath,$<TARGET_FILE_DIR:bindery_${layer}>")
endforeach()
list(APPEND arguments "-L${libraries}" "-Wl,-rpath,${libraries}" -lwgpu_native
     "${BINDERY_GLFW_LIBRARY}" "${BINDERY_PNG_LIBRARY}" -lm -pthread)
list(JOIN arguments "\", \"" arguments)
file(GENERATE OUTPUT toolchain.h CONTENT "\
#define COMPILER \"${CMAKE_C_COMPILER}\"
#define COMPILER_FLAGS \"${CMAKE_C_FLAGS}\"
#define LINKER_FLAGS \"${linker_flags}\"
#define COMPILER_ARGUMENTS \"${arguments}\"
#define DEPENDENCIES \"${dependencies}\"
")
target_include_directories(test_docs SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
