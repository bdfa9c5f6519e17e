find_path(BINDERY_CGLM_INCLUDE_DIR cglm/cglm.h)
find_library(BINDERY_CJSON_LIBRARY cjson)

add_library(codegen_test_support STATIC compilers.c)
bindery_target_defaults(codegen_test_support)
target_link_libraries(codegen_test_support PUBLIC bindery_codegen test_support)
target_compile_definitions(codegen_test_support
  PUBLIC "WEBGPU_INCLUDE_DIR=\"${BINDERY_WEBGPU_INCLUDE_DIR}\"" $<$<BOOL:${BINDERY_CGLM_INCLUDE_DIR}>:HAVE_CGLM>
  PRIVATE "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")

bindery_test(test_codegen_header SOURCES test_header.c LINK codegen_test_support)
bindery_test(test_codegen_output SOURCES test_output.c LINK codegen_test_support)
bindery_test(test_codegen_random_types SOURCES test_random_types.c LINK codegen_test_support bindery::app)
bindery_test(test_codegen_raw_draw SOURCES test_raw_draw.c LINK test_support bindery::app)
bindery_add_shaders(test_codegen_raw_draw SHADERS raw.wgsl EMIT webgpu)
bindery_test(test_codegen_setters SOURCES test_setters.c LINK test_support bindery::app)
bindery_add_shaders(test_codegen_setters SHADERS setters.wgsl)

bindery_program(test_codegen_corpus SOURCES test_corpus.c LINK codegen_test_support)
set_target_properties(test_codegen_corpus PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
if(BINDERY_CJSON_LIBRARY)
  target_link_libraries(test_codegen_corpus PRIVATE "${BINDERY_CJSON_LIBRARY}")
  target_compile_definitions(test_codegen_corpus PRIVATE HAVE_CJSON)
endif()
file(GLOB cases CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/cases/valid/*.wgsl"
                                  "${PROJECT_SOURCE_DIR}/tests/cases/relaxed/*.wgsl")
add_test(NAME test_codegen_cases COMMAND test_codegen_corpus ${cases})
file(GLOB public_tests "${BINDERY_PUBLIC_TESTS}/*/*.wgsl")
if(public_tests)
  add_test(NAME test_codegen_public_tests COMMAND test_codegen_corpus ${public_tests})
endif()
