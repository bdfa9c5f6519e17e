// What the larger examples draw.
#include "support/support.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 240 };

typedef struct shot {
    bd_test_image image;
    const char *printed;
} shot;

// `arguments` are the program and its own flags.
static shot shoot(const char *const *arguments) {
    const char *path = bd_test_format("%s/shot.png", bd_test_folder());
    const char *all[16] = {bd_test_format(BD_PROGRAM("%s"), arguments[0]), "--size", "320x240", "-o", path};
    for (size_t i = 1; arguments[i]; i++)
        all[4 + i] = arguments[i];
    const char *printed = bd_test_succeed(&(bd_test_command){.arguments = all}).out;
    return (shot){bd_test_read_png(path), printed};
}

#define SHOOT(...) shoot(BD_LIST(__VA_ARGS__))

typedef bool pixel_test(int red, int green, int blue);

// The percentage of a box's pixels that pass. The box is centred, and given by half its size.
static double share(const shot *taken, uint32_t half_width, uint32_t half_height, pixel_test *passes) {
    double count = 0;
    for (uint32_t y = HEIGHT / 2 - half_height; y < HEIGHT / 2 + half_height; y++)
        for (uint32_t x = WIDTH / 2 - half_width; x < WIDTH / 2 + half_width; x++) {
            const uint8_t *pixel = bd_test_pixel(&taken->image, x, y);
            count += passes(pixel[0], pixel[1], pixel[2]);
        }
    return 100 * count / (4.0 * half_width * half_height);
}

static double share_of_all(const shot *taken, pixel_test *passes) {
    return share(taken, WIDTH / 2, HEIGHT / 2, passes);
}

// How many pixels have a channel that differs by more than `tolerance`.
static size_t differences(const shot *a, const shot *b, int tolerance) {
    size_t count = 0;
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = 0; x < WIDTH; x++) {
            const uint8_t *pixel = bd_test_pixel(&a->image, x, y);
            count +=
                !bd_test_pixel_is(&b->image, x, y, (const int[3]){pixel[0], pixel[1], pixel[2]}, tolerance);
        }
    return count;
}

static bool is_dark(int red, int green, int blue) {
    return red < 24 && green < 24 && blue < 32;
}

static bool is_warm(int red, int green, int blue) {
    return red > 150 && red >= green && red > blue + 30;
}

static bool is_red(int red, int green, int blue) {
    return red > 120 && red > green + 70 && red > blue + 70;
}

static bool is_teal(int red, int green, int blue) {
    return green > red + 12 && blue > red + 12 && abs(green - blue) < 40;
}

static bool is_blue(int red, int green, int blue) {
    return blue > red + 25 && blue > green + 15;
}

static void each_example_moves_and_depends_on_the_time_alone(void **) {
    const char *const examples[] = {"lit_scene", "own_device", "particles", "swarm"};
    for (size_t i = 0; i < BD_COUNT(examples); i++) {
        const shot before = SHOOT(examples[i], "--time", "1");
        const shot at_once = SHOOT(examples[i], "--time", "2");
        const shot by_steps = SHOOT(examples[i], "--time", "1", "--fps", "2", "--frames", "3");
        assert_true(differences(&before, &at_once, 16) > WIDTH * HEIGHT / 50);
        assert_int_equal(differences(&at_once, &by_steps, 0), 0);
    }
}

static void lit_scene_shows_each_material(void **) {
    const shot island = SHOOT("lit_scene");
    assert_true(share_of_all(&island, is_red) > 1);
    assert_true(share_of_all(&island, is_teal) > 1);
    assert_true(share_of_all(&island, is_blue) > 1);
}

static int brightness(const shot *taken, uint32_t x, uint32_t y) {
    const uint8_t *pixel = bd_test_pixel(&taken->image, x, y);
    return pixel[0] + pixel[1] + pixel[2];
}

// One object is a column in the middle. The sun is on the left, and without it there is bare ground.
static void lit_scene_casts_a_shadow_away_from_the_sun(void **) {
    const shot ground = SHOOT("lit_scene", "--objects", "0"), column = SHOOT("lit_scene", "--objects", "1");
    size_t darker[2] = {0};
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = 0; x < WIDTH; x++)
            if (abs((int)x - WIDTH / 2) > WIDTH / 16)
                darker[x > WIDTH / 2] += brightness(&column, x, y) < brightness(&ground, x, y) - 60;
    assert_int_equal(darker[0], 0);
    assert_true(darker[1] > 300);
}

static void lit_scene_is_the_same_with_batching_off(void **) {
    const shot on = SHOOT("lit_scene", "--objects", "2000");
    const shot off = SHOOT("lit_scene", "--objects", "2000", "--no-batching");
    assert_int_equal(differences(&on, &off, 0), 0);
}

static void swarm_is_the_same_with_batching_off_and_says_what_it_issued(void **) {
    const shot on = SHOOT("swarm", "--objects", "20000"),
               off = SHOOT("swarm", "--objects", "20000", "--no-batching");
    assert_int_equal(differences(&on, &off, 0), 0);
    assert_contains(off.printed, "20000 draws asked for, 20000 issued");
    assert_contains(on.printed, "20000 draws asked for, ");
    const unsigned long issued = strtoul(strchr(on.printed, ',') + 1, NULL, 10);
    assert_true(issued >= 1 && issued <= 50);
}

static void swarm_has_a_warm_core_and_blue_arms(void **) {
    const shot galaxy = SHOOT("swarm");
    assert_contains(galaxy.printed, "100000 draws asked for");
    assert_true(share(&galaxy, 24, 16, is_warm) > 10);
    assert_true(share_of_all(&galaxy, is_blue) > 10);
    assert_true(share_of_all(&galaxy, is_dark) > 20);
}

// Particles that the compute pass had not moved would have no age, and give no light.
static void particles_spread_over_the_attractor_and_keep_to_it(void **) {
    const shot sparks = SHOOT("particles");
    assert_true(share(&sparks, 60, 60, is_dark) < 40);
    assert_true(share_of_all(&sparks, is_blue) > 3);
    assert_true(share_of_all(&sparks, is_dark) > 45);
}

// Were the petals to share one value, as writes to one buffer would make them, only the smallest would show.
static void own_device_draws_every_petal_over_the_backdrop(void **) {
    const shot flower = SHOOT("own_device");
    assert_true(share(&flower, 50, 50, is_warm) > 70);
    assert_true(share_of_all(&flower, is_teal) > 45);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_example_moves_and_depends_on_the_time_alone),
        cmocka_unit_test(lit_scene_shows_each_material),
        cmocka_unit_test(lit_scene_casts_a_shadow_away_from_the_sun),
        cmocka_unit_test(lit_scene_is_the_same_with_batching_off),
        cmocka_unit_test(swarm_is_the_same_with_batching_off_and_says_what_it_issued),
        cmocka_unit_test(swarm_has_a_warm_core_and_blue_arms),
        cmocka_unit_test(particles_spread_over_the_attractor_and_keep_to_it),
        cmocka_unit_test(own_device_draws_every_petal_over_the_backdrop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
