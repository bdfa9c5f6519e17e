list(APPEND CMAKE_PREFIX_PATH "${PROJECT_SOURCE_DIR}/.deps")

find_path(BINDERY_WEBGPU_INCLUDE_DIR NAMES webgpu/webgpu.h webgpu.h REQUIRED)
find_library(BINDERY_WEBGPU_LIBRARY wgpu_native REQUIRED)
add_library(bindery::webgpu SHARED IMPORTED)
set_target_properties(bindery::webgpu PROPERTIES
  IMPORTED_LOCATION "${BINDERY_WEBGPU_LIBRARY}" IMPORTED_NO_SONAME ON
  INTERFACE_INCLUDE_DIRECTORIES "${BINDERY_WEBGPU_INCLUDE_DIR}")

find_package(cmocka CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(glfw3 3.4 CONFIG REQUIRED)
find_package(Threads REQUIRED)
