// Usage: test_random_calls [SEED [CALLS]]
#include "gpu/rig.h"
#include "safety/chaos.h"

#include <inttypes.h>
#include <stdlib.h>

static uint64_t seed = 1, calls = 100000;

static void random_calls_never_abort_and_webgpu_refuses_no_frame(void **state) {
    const test_rig *rig = *state;
    chaos_world world;
    chaos_open(&world, rig->device->device, seed);
    chaos_run(&world, calls);
    const uint64_t errors = bd_gpu_error_count(world.gpu);
    chaos_close(&world);
    print_message("seed %" PRIu64 ": %" PRIu64 " calls, %" PRIu64 " errors, %" PRIu64
                  " draws issued, %" PRIu64 " draws batched, %" PRIu64 " dispatches\n",
                  seed, world.calls, errors, world.draws, world.batched, world.dispatches);
    assert_true(errors > calls / 50);
    assert_true(world.draws > calls / 100);
    assert_true(world.batched > calls / 200);
    assert_true(world.dispatches > calls / 1000);
}

static void random_calls_survive_an_allocator_that_fails_at_random(void **state) {
    const test_rig *rig = *state;
    chaos_world world;
    chaos_open(&world, rig->device->device, seed + 1);
    for (uint64_t round = 0; round <= calls / 5000; round++) {
        world.allocation_odds = round % 2 ? 3 : 30;
        chaos_run(&world, 1000);
    }
    chaos_close(&world);
    assert_true(world.errors[BD_ERROR_OUT_OF_MEMORY] > 0);
}

int main(int argc, char **argv) {
    seed = argc > 1 ? strtoull(argv[1], NULL, 10) : seed;
    calls = argc > 2 ? strtoull(argv[2], NULL, 10) : calls;
    const struct CMUnitTest tests[] = {RIG_TEST(random_calls_never_abort_and_webgpu_refuses_no_frame),
                                       RIG_TEST(random_calls_survive_an_allocator_that_fails_at_random)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
