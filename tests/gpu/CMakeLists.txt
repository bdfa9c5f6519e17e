bindery_internal_library(test_rig SOURCES rig.c LINK test_support bindery::app)
target_include_directories(bindery_test_rig PRIVATE "${PROJECT_SOURCE_DIR}/tests")
