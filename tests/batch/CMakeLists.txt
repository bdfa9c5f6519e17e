bindery_test(test_batch_rewrite SOURCES test_rewrite.c LINK test_support bindery::wgsl)

bindery_program(test_batch_compiling SOURCES test_compiling.c compilers.c LINK test_support bindery::app)
target_compile_definitions(test_batch_compiling PRIVATE "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
set_target_properties(test_batch_compiling PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
file(GLOB shaders CONFIGURE_DEPENDS forms/*.wgsl ../cases/valid/*.wgsl ../cases/relaxed/*.wgsl)
add_test(NAME test_batch_compiling COMMAND test_batch_compiling ${shaders})

file(GLOB public_tests "${BINDERY_PUBLIC_TESTS}/*/*.wgsl")
if(public_tests)
  add_test(NAME test_batch_public_tests COMMAND test_batch_compiling ${public_tests})
endif()

bindery_test(test_batch_differential SOURCES test_differential.c random_shaders.c LINK test_support bindery::app)
bindery_test(test_batch_fetching SOURCES test_fetching.c LINK test_support bindery::app)
bindery_test(test_batch_variants SOURCES test_variants.c LINK test_support bindery::app)
bindery_add_shaders(test_batch_differential SHADERS sprite.wgsl)
bindery_add_shaders(test_batch_variants SHADERS sprite.wgsl)
