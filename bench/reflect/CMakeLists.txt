bindery_program(time_reflect SOURCES time_reflect.c LINK bindery::wgsl bindery_base)

bindery_program(empty_process SOURCES empty.c LINK "$<TARGET_GENEX_EVAL:bindery,$<TARGET_PROPERTY:bindery,LINK_LIBRARIES>>")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(empty_process PRIVATE LINKER:--no-as-needed)
endif()

# The script runs from the build folder, so that its peer is installed there.
configure_file(compare.mjs compare.mjs COPYONLY)
configure_file(package.json package.json COPYONLY)
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/bin/bench_reflect" CONTENT "#!/bin/sh
set -e
npm install --silent --no-package-lock --prefix '${CMAKE_CURRENT_BINARY_DIR}'
[ $# -gt 0 ] || set -- '${PROJECT_SOURCE_DIR}/tests/cases/valid' '${BINDERY_PUBLIC_TESTS}'
exec node '${CMAKE_CURRENT_BINARY_DIR}/compare.mjs' '${PROJECT_BINARY_DIR}/bin' \"$@\"
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
