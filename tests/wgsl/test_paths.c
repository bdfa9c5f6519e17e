// Values by path.
#include "support.h"

#include <math.h>

static int create_scene(void **state) {
    *state =
        reflect("enable f16; struct Light { color: vec3f, kind: i32, turn: mat2x2h }"
                "struct Scene { count: u32, lights: array<Light> }"
                "@group(0) @binding(0) var<storage> scene: Scene; @group(0) @binding(1) var soft: sampler;");
    return 0;
}

static int destroy_scene(void **state) {
    bd_module_destroy(*state);
    return 0;
}

static bd_field find(const bd_module *module, const char *path) {
    bd_field field;
    assert_true(bd_module_find_field(module, path, &field, NULL));
    return field;
}

static void written_values_land_at_their_offsets_and_read_back(void **state) {
    unsigned char data[112] = {0}, expected[112] = {0};
    const double numbers[] = {1, 0.5, -2, -3, 1, 2, 0.5, 65504};
    const bd_field light = find(*state, "scene.lights[2]");
    assert_true(bd_field_write(&light, data, sizeof data, numbers, 8, NULL));
    memcpy(expected + 80, (float[]){1, 0.5f, -2}, 12);
    memcpy(expected + 92, &(int32_t){-3}, 4);
    memcpy(expected + 96, (uint16_t[]){0x3c00, 0x4000, 0x3800, 0x7bff}, 8);
    assert_memory_equal(data, expected, sizeof data);

    double read[8];
    assert_true(bd_field_read(&light, data, sizeof data, read, 8, NULL));
    for (size_t i = 0; i < BD_COUNT(read); i++)
        assert_true(read[i] == numbers[i]);
    assert_int_equal(find(*state, "scene.lights[2].color.b").offset, 88);
    assert_int_equal(find(*state, "scene.lights[2].turn[1].y").offset, 102);
}

static void wrong_paths_suggest_the_right_one(void **state) {
    static const char *const faults[][2] = {
        {"scnee.count", "did you mean 'scene.count'"},
        {"scene.lights[1].colour.x", "did you mean 'scene.lights[1].color.x'"},
        {"lights[0]", "did you mean 'scene.lights[0]'"},
        {"scene.lights.kind", "an index such as [0]"},
        {"scene.lights[0].color[3]", "last index is 2, not 3"},
        {"scene.lights[99999999999999999999]", "last index"},
        {"scene.lights[-1]", "expected '.name' or an index"},
        {"scene.count[0]", "no elements"},
        {"scene.lights[0].color.w", "no single component 'w'"},
        {"", "no variable ''"},
    };
    for (size_t i = 0; i < BD_COUNT(faults); i++) {
        bd_field field;
        bd_message why;
        assert_false(bd_module_find_field(*state, faults[i][0], &field, &why));
        assert_holds(why.text, faults[i][1]);
    }
}

static void wrong_values_change_nothing(void **state) {
    const struct {
        const char *path;
        double numbers[4];
        size_t count;
        const char *fault;
    } faults[] = {
        {"scene.lights[0].color", {1, 1}, 2, "takes 3 values, but got 2"},
        {"scene.lights[0].color", {1, 1, 1e39}, 3, "value 3"},
        {"scene.lights[0].color", {1, NAN, 1}, 3, "value 2"},
        {"scene.lights[0].turn", {1, 1, 1, 70000}, 4, "65504"},
        {"scene.count", {-1}, 1, "from 0"},
        {"scene.lights[0].kind", {0.5}, 1, "whole numbers"},
        {"scene.lights[1].kind", {1}, 1, "ends at byte 64"},
        {"soft", {1}, 1, "holds no numbers"},
    };
    for (size_t i = 0; i < BD_COUNT(faults); i++) {
        unsigned char data[48] = {0};
        const bd_field field = find(*state, faults[i].path);
        bd_message why;
        assert_false(bd_field_write(&field, data, sizeof data, faults[i].numbers, faults[i].count, &why));
        assert_holds(why.text, faults[i].fault);
        assert_memory_equal(data, (unsigned char[48]){0}, sizeof data);
    }
}

static void every_finite_half_survives_a_round_trip(void **state) {
    const bd_field field = find(*state, "scene.lights[0].turn[0].x");
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        uint16_t data[24] = {[16] = (uint16_t)bits}, copy[24] = {0};
        double number;
        assert_true(bd_field_read(&field, data, sizeof data, &number, 1, NULL));
        assert_int_equal(bd_field_write(&field, copy, sizeof copy, &number, 1, NULL),
                         (bits & 0x7c00) != 0x7c00);
        assert_int_equal(copy[16], isfinite(number) ? bits : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(written_values_land_at_their_offsets_and_read_back),
        cmocka_unit_test(wrong_paths_suggest_the_right_one),
        cmocka_unit_test(wrong_values_change_nothing),
        cmocka_unit_test(every_finite_half_survives_a_round_trip),
    };
    return cmocka_run_group_tests(tests, create_scene, destroy_scene);
}
