// Expressions in t: their values, their errors, and the same values from their JavaScript.
#include "codegen/page.h"
#include "support/support.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bd_expression *parse(const char *text) {
    bd_message why;
    bd_expression *expression = bd_expression_create(&(bd_expression_desc){.text = text}, &why);
    if (!expression)
        fail_msg("%s: %s", text, why.text);
    return expression;
}

// NAN where it has no value.
static double evaluate(const char *text, double time) {
    bd_expression *expression = parse(text);
    double number = NAN;
    bd_expression_evaluate(expression, time, &number);
    bd_expression_destroy(expression);
    return number;
}

static void follows_the_rules_of_wgsl(void **) {
    static const struct {
        const char *text;
        double time, number;
    } cases[] = {{"7 / 2", 0, 3},
                 {"7 / 2.0", 0, 3.5},
                 {"i32(t) / 2", -7.9, -3},
                 {"t % 2", -3.5, -1.5},
                 {"fract(t)", -0.25, 0.75},
                 {"round(t)", 2.5, 2},
                 {"mix(2, 4, t)", 0.25, 2.5},
                 {"smoothstep(0, 2, t)", 0.5, 0.15625},
                 {"select(3, 5, t > 1)", 2, 5},
                 {"t * 0.1", 1, 0.1F},
                 {"u32(t) - 1", 0, 4294967295.0},
                 {"t > 1", 2, 1},
                 {"t * length(vec2(3, 4))", 2, 10}};
    for (size_t i = 0; i < BD_COUNT(cases); i++)
        if (evaluate(cases[i].text, cases[i].time) != cases[i].number)
            fail_msg("%s gives %g", cases[i].text, evaluate(cases[i].text, cases[i].time));
}

static void has_no_value_only_at_the_times_of_a_fault(void **) {
    bd_expression *expression = parse("1 / t");
    double number = 7;
    assert_false(bd_expression_evaluate(expression, 0, &number));
    assert_true(number == 7);
    assert_true(bd_expression_evaluate(expression, 4, &number));
    assert_true(number == 0.25);
    bd_expression_destroy(expression);
}

static void names_the_constants_of_a_module(void **) {
    bd_module *module = bd_module_create(&(bd_module_desc){.source = "const N = 8; const V = vec2(0.5, 3);"});
    bd_expression *expression =
        bd_expression_create(&(bd_expression_desc){.text = "N * t + V.y", .module = module}, NULL);
    bd_module_destroy(module);
    double number = 0;
    assert_true(bd_expression_evaluate(expression, 2, &number));
    assert_true(number == 19);
    bd_expression_destroy(expression);
}

static void explains_what_is_not_a_scalar_expression(void **) {
    static const char *const cases[][2] = {{"sine(t)", "did you mean 'sin'?"},
                                           {"elapsed", "use 't' for the time"},
                                           {"vec2(1, 2)", "expected a scalar"},
                                           {"vec2(t, 1).x", "expected a scalar"},
                                           {"t +", "expected"},
                                           {"", "expected"},
                                           {"t; 1", "the end of the expression"},
                                           {"1 / 0", "divides by zero"},
                                           {"t + 1u", "convert one of them"},
                                           {"sin", "is not a value"},
                                           {"dpdx(t)", "cannot be called"}};
    bd_message why;
    for (size_t i = 0; i < BD_COUNT(cases); i++) {
        assert_null(bd_expression_create(&(bd_expression_desc){.text = cases[i][0]}, &why));
        assert_contains(why.text, cases[i][1]);
    }
    char *text = bd_test_allocate(BD_MAX_EXPRESSION_SIZE + 2);
    for (size_t i = 0; i <= BD_MAX_EXPRESSION_SIZE; i++)
        text[i] = "t+"[i % 2];
    assert_null(bd_expression_create(&(bd_expression_desc){.text = text}, &why));
    assert_contains(why.text, "can have 1024 bytes");
    text[BD_MAX_EXPRESSION_SIZE - 1] = '\0';
    assert_true(evaluate(text, 1) == 512);
}

typedef struct ledger {
    size_t bytes, allocations_left;
} ledger;

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    ledger *books = user;
    if (new_size > 0 && books->allocations_left-- == 0)
        return NULL;
    books->bytes += new_size - old_size;
    return bd_resize(&(bd_allocator){0}, block, old_size, new_size);
}

static void expect_flat_memory(const char *text) {
    ledger books;
    bd_expression *expression = NULL;
    for (size_t allowed = 0; !expression; allowed++) {
        books = (ledger){0, allowed};
        expression =
            bd_expression_create(&(bd_expression_desc){.text = text, .allocator = {resize, &books}}, NULL);
        assert_true(expression || books.bytes == 0);
    }
    const size_t bytes = books.bytes;
    books.allocations_left = SIZE_MAX;
    for (int i = 0; i < 10000; i++)
        assert_true(bd_expression_evaluate(expression, i, &(double){0}));
    assert_int_equal(books.bytes, bytes);
    bd_expression_destroy(expression);
    assert_int_equal(books.bytes, 0);
}

static void holds_no_more_memory_after_many_evaluations_or_a_failed_allocation(void **) {
    expect_flat_memory("sin(t) * 2");
    expect_flat_memory("t + array<f32, dot(vec2(1), vec2(1))>()[0]"); // The count is noted as a fold.
}

// clang-format off
static const char *const scripted[] = {
    "t", "-t", "t * 0.1 + 3", "1 / t", "t - -1", "t % 0.7", "5 % t", "t * 1e37", "atan2(-t, -1)", "t * (7 / 2)",
    "i32(t) / 2", "i32(t) % 3", "100 / i32(t)", "u32(t) / 3u", "u32(t) - 5", "i32(t) * 2000000000", "-i32(t)",
    "i32(t * 1e9)", "u32(t * 1e9)", "u32(i32(t))", "f32(i32(t) / 2) + 0.5", "i32(t) - -3",
    "(i32(t) - 2147483647 - 1) / -1", "(i32(t) - 2147483647 - 1) % -1",
    "i32(t) << 28", "u32(t) << u32(t)", "i32(t) >> 1", "1024 >> u32(t)", "~i32(t)", "~u32(t)",
    "i32(t) & 6", "i32(t) | 6", "u32(t) ^ 5", "bool(t)", "bool(i32(t))", "f32(t > 1)", "i32(t <= 1)", "!(t >= 2)",
    "t == 0.3", "t != 2", "i32(t) == 2", "t > 0 && t < 3", "t < 0 || t > 3", "t > 0 && 1 / t > 1", "(t > 0) & (t < 3)",
    "(t > 0) == (t > 2)", "false && t > 1", "f16(t) * 0.1h", "f16(t) / 3000", "f16(t * 1000)", "f16(t * 1e-7)", "quantizeToF16(t / 3)",
    "select(1, 2, t > 1) / 2", "select(7, 9, t > 1) / 2 * t", "select(0.1, 0.2, t > 1) * 3", "select(0.1, 2, t > 1) + t",
    "select(t, 2, t > 1)", "select(1u, 2, t > 1)", "select(false, t > 2, t > 1)", "select(1, 3, t > 1) << 40",
    "abs(t)", "abs(i32(t))", "sign(t)", "sign(i32(t))", "min(t, 1)", "max(i32(t), 1)", "clamp(t, -1, 2)",
    "clamp(1, t, 2)", "clamp(u32(t), 1, 3)", "saturate(t)", "floor(t)", "ceil(t)", "round(t)", "trunc(t)", "fract(t)",
    "mix(0.1, 5, t)", "step(1, t)", "smoothstep(0, 3, t)", "smoothstep(3, 0, t)", "smoothstep(t, 2, 1)", "fma(t, t, 0.1)",
    "sin(t)", "cos(t)", "tan(t)", "asin(t)", "acos(t)", "atan(t)", "sinh(t)", "cosh(t)", "tanh(t)", "asinh(t)",
    "acosh(t)", "atanh(t)", "exp(t)", "exp2(t)", "log(t)", "log2(t)", "pow(t, 1.5)", "pow(2, t)", "sqrt(t)",
    "inverseSqrt(t)", "degrees(t)", "radians(t)", "length(t)", "distance(t, 2)", "ldexp(t, 3)", "ldexp(1.5f, i32(t))",
    "all(t > 1)", "any(t > 1)", "bitcast<u32>(t)", "bitcast<i32>(t)", "bitcast<f32>(u32(t) + 0x3f800000)",
    "bitcast<u32>(i32(t))", "countOneBits(i32(t))", "countLeadingZeros(i32(t))", "countTrailingZeros(u32(t))",
    "firstLeadingBit(i32(t))", "firstLeadingBit(u32(t))", "firstTrailingBit(i32(t))", "reverseBits(i32(t))",
    "extractBits(i32(t), 1, 2)", "extractBits(u32(t), 1, 2)", "extractBits(-77i, u32(t), 28)", "insertBits(i32(t), 5, 2, 3)",
    "dot4I8Packed(u32(i32(t)), 0x01ff0280)", "dot4U8Packed(u32(i32(t)), 0x01ff0280)",
};
// clang-format on

static void gives_the_same_values_in_javascript(void **) {
    static const double times[] = {0, 0.3, 0.5, 1, 2, 2.5, 3.5, 7.25, 33.1, 1000.123, -0.5, -2.5, -7.9};
    bd_text script = {0};
    bd_text_add(&script, bd_test_read(SOURCE_DIR "/src/codegen/page/wgsl.js", NULL));
    bd_text_add(&script,
                "function show(value, t) {\n"
                "  try { console.log(Number(value(t))); }\n"
                "  catch (error) { if (error instanceof RangeError) console.log('nan'); else throw error; }\n"
                "}\n");
    for (size_t i = 0; i < BD_COUNT(scripted); i++) {
        bd_expression *expression = parse(scripted[i]);
        for (size_t j = 0; j < BD_COUNT(times); j++) {
            bd_text_add(&script, "show((t) => ");
            bd_add_script_term(&script, &expression->root);
            bd_text_format(&script, ", %.17g);\n", times[j]);
        }
        bd_expression_destroy(expression);
    }
    const char *path = bd_test_write(bd_test_folder(), "values.mjs", script.data);
    bd_text_free(&script);

    char *line = BD_SUCCEED(bd_test_need("node"), path).out;
    size_t differences = 0;
    for (size_t i = 0; i < BD_COUNT(scripted) * BD_COUNT(times); i++) {
        const char *text = scripted[i / BD_COUNT(times)];
        const double time = times[i % BD_COUNT(times)], native = evaluate(text, time),
                     scripts = strtod(line, &line);
        if (native != scripts && !(isnan(native) && isnan(scripts))) {
            print_error("%s at %g is %.17g, but %.17g in JavaScript\n", text, time, native, scripts);
            differences++;
        }
    }
    assert_int_equal(differences, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_rules_of_wgsl),
        cmocka_unit_test(has_no_value_only_at_the_times_of_a_fault),
        cmocka_unit_test(names_the_constants_of_a_module),
        cmocka_unit_test(explains_what_is_not_a_scalar_expression),
        cmocka_unit_test(holds_no_more_memory_after_many_evaluations_or_a_failed_allocation),
        cmocka_unit_test(gives_the_same_values_in_javascript),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
