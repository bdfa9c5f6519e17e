bindery_import(xcb "" HEADER xcb/xcb.h LIBRARY xcb)

add_library(test_support STATIC display.c files.c image.c process.c)
bindery_target_defaults(test_support)
target_include_directories(test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_compile_definitions(test_support PRIVATE _GNU_SOURCE)
target_link_libraries(test_support PUBLIC bindery_base cmocka::cmocka PRIVATE bindery::png bindery::xcb)
