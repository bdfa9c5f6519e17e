bindery_test(test_examples SOURCES test_examples.c LINK test_support)
add_dependencies(test_examples lit_scene own_device particles swarm)

bindery_test(test_benchmarks SOURCES test_benchmarks.c LINK test_support bench_support)
add_dependencies(test_benchmarks bench_draws bench_features)
