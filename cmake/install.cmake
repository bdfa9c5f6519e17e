# The installed tree, with its CMake package and pkg-config files, and CPack's archive of it.
# It holds no path to itself, so it can be moved.
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/bindery")
set(generated "${PROJECT_BINARY_DIR}/package")
file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")

set_target_properties(bindery PROPERTIES EXPORT_NAME cli)
set(layers wgsl)
set(wgsl_targets bindery_base bindery_wgsl bindery)
if(BINDERY_GPU)
  list(APPEND layers gpu)
  set(gpu_targets bindery_gpu)
  set(gpu_dependencies WEBGPU)
endif()
if(BINDERY_APP)
  list(APPEND layers app)
  set(app_targets bindery_app)
  set(app_dependencies GLFW PNG)
endif()

# Libraries are looked for in the tree's own lib/ first, and then where this build found them.
if(APPLE)
  set(run_path "@loader_path/${bin_to_lib}" "@loader_path")
else()
  set(run_path "$ORIGIN/${bin_to_lib}" "$ORIGIN")
endif()
set(pc_libraries -lm -pthread)
if(NOT BUILD_SHARED_LIBS)
  set(pc_layers -lbindery_base)
endif()

# Each layer adds to the lists of those before it.
foreach(layer IN LISTS layers)
  foreach(dependency IN LISTS ${layer}_dependencies)
    if(BINDERY_${dependency}_LIBRARY)
      cmake_path(GET BINDERY_${dependency}_LIBRARY PARENT_PATH folder)
      cmake_path(GET BINDERY_${dependency}_LIBRARY STEM name)
      string(REGEX REPLACE "^lib" "" name "${name}")
      list(APPEND run_path "${folder}")
      string(PREPEND pc_includes "-I\"${BINDERY_${dependency}_INCLUDE_DIR}\" ")
      list(PREPEND pc_libraries "-L\"${folder}\"" "-Wl,-rpath,\"${folder}\"" -l${name})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES run_path)
  list(REMOVE_DUPLICATES pc_libraries)
  list(JOIN pc_libraries " " pc_dependencies)
  string(PREPEND pc_layers "-lbindery_${layer} ")
  string(REPLACE "-app" "" pc_name "bindery-${layer}")
  configure_file("${CMAKE_CURRENT_LIST_DIR}/bindery.pc.in" "${generated}/${pc_name}.pc" @ONLY)
  install(FILES "${generated}/${pc_name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

  set_property(TARGET bindery_${layer} bindery PROPERTY INSTALL_RPATH ${run_path})
  install(TARGETS ${${layer}_targets} EXPORT bindery-${layer} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT bindery-${layer} NAMESPACE bindery:: DESTINATION "${package_folder}")
endforeach()

configure_file("${CMAKE_CURRENT_LIST_DIR}/bindery-config.cmake.in" "${generated}/bindery-config.cmake" @ONLY)

# The package also serves builds for other machines, which take only its `bindery` program.
write_basic_package_version_file("${generated}/bindery-config-version.cmake" COMPATIBILITY SameMinorVersion
                                 ARCH_INDEPENDENT)
install(FILES "${generated}/bindery-config.cmake" "${generated}/bindery-config-version.cmake"
              cmake/bindery_add_shaders.cmake cmake/bindery_dependencies.cmake DESTINATION "${package_folder}")
install(DIRECTORY include/bindery DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES LICENSE dependencies.txt DESTINATION "${CMAKE_INSTALL_DOCDIR}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_FILE_NAME "bindery-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  include(CPack)
endif()
