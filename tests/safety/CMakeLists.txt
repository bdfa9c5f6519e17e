bindery_internal_library(test_safety
  SOURCES chaos.c chaos_objects.c chaos_passes.c scene.c tour.c LINK bindery_test_rig)

foreach(name interruptions mistakes random_calls raw_objects reporting)
  bindery_test(test_${name} SOURCES test_${name}.c LINK bindery_test_safety)
endforeach()

bindery_program(test_pipelines SOURCES test_pipelines.c LINK bindery_commands bindery_test_rig)
bindery_program(errors_page SOURCES errors_page.c LINK bindery_base)
set_target_properties(test_pipelines errors_page PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
add_test(NAME test_errors_page COMMAND errors_page check "${PROJECT_SOURCE_DIR}/docs/errors.md")
add_custom_target(update_errors_page COMMAND errors_page write "${PROJECT_SOURCE_DIR}/docs/errors.md")

file(GLOB cases CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/tests/cases/valid/*.wgsl" "${PROJECT_SOURCE_DIR}/tests/cases/relaxed/*.wgsl")
add_test(NAME test_pipelines_of_cases COMMAND test_pipelines ${cases} "${CMAKE_CURRENT_SOURCE_DIR}/overrides.wgsl")
file(GLOB public_tests "${BINDERY_PUBLIC_TESTS}/*/*.wgsl")
if(public_tests)
  add_test(NAME test_pipelines_of_public_tests COMMAND test_pipelines ${public_tests})
endif()
