bindery_program(test_wgsl_cases SOURCES test_cases.c LINK bindery::wgsl bindery_base cmocka::cmocka)
set_target_properties(test_wgsl_cases PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
file(GLOB cases CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/cases/*/*.wgsl")
add_test(NAME test_wgsl_cases COMMAND test_wgsl_cases ${cases})

file(GLOB public_tests "${BINDERY_PUBLIC_TESTS}/*/*.wgsl")
if(public_tests)
  add_test(NAME test_wgsl_public_tests COMMAND test_wgsl_cases ${public_tests})
endif()

foreach(topic compose constants paths portability reflect resources)
  bindery_test(test_wgsl_${topic} SOURCES test_${topic}.c LINK bindery::wgsl $<$<BOOL:${UNIX}>:m>)
endforeach()
bindery_test(test_words SOURCES test_words.c ../../src/wgsl/words.c)
