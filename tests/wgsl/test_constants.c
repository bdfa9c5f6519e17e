// Constant expressions have the types and values that the specification gives them.
#include "support.h"

#include <locale.h>
#include <math.h>

typedef struct example {
    const char *expression, *type;
    double numbers[6];
} example;

static void check_examples(const example *examples, size_t count) {
    for (const example *row = examples; row < examples + count; row++) {
        char source[512];
        snprintf(source, sizeof source, "enable f16; struct S { a: u32, b: vec2f } const c = %s;",
                 row->expression);
        bd_module *module = reflect(source);
        assert_int_equal(module->constant_count, 1);
        const bd_constant *constant = module->constants;
        assert_string_equal(constant->type->name, row->type);
        const bd_scalar scalar =
            constant->type->kind == BD_TYPE_ARRAY ? constant->type->element->scalar : constant->type->scalar;
        const bool real =
            scalar == BD_SCALAR_F32 || scalar == BD_SCALAR_F16 || scalar == BD_SCALAR_ABSTRACT_FLOAT;
        for (size_t i = 0; i < constant->number_count; i++) {
            const double number = real ? constant->numbers[i].real : (double)constant->numbers[i].integer;
            if (fabs(number - row->numbers[i]) > fabs(row->numbers[i]) * 1e-15)
                fail_msg("number %zu of %s is %.17g, not %.17g", i, row->expression, number, row->numbers[i]);
        }
        bd_module_destroy(module);
    }
}

static const example literals[] = {
    {"0x1f", "AbstractInt", {31}},
    {"0xffffffffu", "u32", {4294967295.0}},
    {"7i", "i32", {7}},
    {"1.", "AbstractFloat", {1}},
    {".5e1", "AbstractFloat", {5}},
    {"01.5", "AbstractFloat", {1.5}},
    {"3f", "f32", {3}},
    {"0.1f", "f32", {0.1f}},
    {"0.1h", "f16", {0.0999755859375}},
    {"0x1.8p1", "AbstractFloat", {3}},
    {"0x.f", "AbstractFloat", {0.9375}},
    {"0X1P-2f", "f32", {0.25}},
    {"1.7976931348623157e308", "AbstractFloat", {1.7976931348623157e308}},
    {"3.141592653589793238462643383279", "AbstractFloat", {3.141592653589793}},
    {"3.4028235e38f", "f32", {0x1.fffffep127}},
    {"6e-8h", "f16", {0x1p-24}},
    {"1e-400", "AbstractFloat", {0}},
};

static void literals_have_their_types_and_values(void **) {
    check_examples(literals, BD_COUNT(literals));
}

static void literals_ignore_the_locale(void **) {
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8")) {
        print_message("no locale with a decimal comma is installed (Debian: locales-all)\n");
        skip();
    }
    check_examples(literals, BD_COUNT(literals));
    bd_module *module = reflect("const c = length(vec2(1.5, 2.0));");
    bd_source *source = bd_module_translate(module, BD_DIALECT_WGPU_27);
    assert_holds(source->text, " 2.5000000000000000e+00;");
    bd_source_destroy(source);
    bd_module_destroy(module);
    setlocale(LC_NUMERIC, "C");
}

static void operators_follow_precedence_and_types(void **) {
    static const example examples[] = {
        {"1 + 2 * 3 - 8 / 4 % 3", "AbstractInt", {5}},
        {"5--2", "AbstractInt", {7}},
        {"-7 / 2", "AbstractInt", {-3}},
        {"-7 % 3", "AbstractInt", {-1}},
        {"1 + 2.5", "AbstractFloat", {3.5}},
        {"1 + 2u", "u32", {3}},
        {"2147483647i + 1", "i32", {-2147483648.0}},
        {"0u - 1u", "u32", {4294967295.0}},
        {"-8 >> 1", "AbstractInt", {-4}},
        {"~5u", "u32", {4294967290.0}},
        {"5.5 % -2", "AbstractFloat", {1.5}},
        {"1 < 2 && 2.0 >= 2", "bool", {1}},
        {"false && 1 / 0 == 1", "bool", {0}},
        {"true || (1 / 0 == 1) || false", "bool", {1}},
        {"vec2(1, 2) * 1.5f", "vec2f", {1.5, 3}},
        {"vec2(1, 2) == vec2(1u, 3u)", "vec2<bool>", {1, 0}},
        {"mat2x3f(1, 2, 3, 4, 5, 6) * vec2(1, 10)", "vec3f", {41, 52, 63}},
        {"vec3(1, 10, 100) * mat2x3f(1, 2, 3, 4, 5, 6)", "vec2f", {321, 654}},
        {"mat2x2f(1, 2, 3, 4) * mat3x2f(1, 0, 0, 1, 1, 1)", "mat3x2f", {1, 2, 3, 4, 4, 6}},
    };
    check_examples(examples, BD_COUNT(examples));
}

static void constructors_convert_and_accesses_select(void **) {
    static const example examples[] = {
        {"vec3()", "vec3<AbstractInt>", {0}},
        {"vec4(vec2(1, 2), 3u, 4).wzx", "vec3u", {4, 3, 1}},
        {"vec2u(vec2(-1.5f, 1e20))", "vec2u", {0, 4294967040.0}},
        {"i32(0xffffffffu)", "i32", {-1}},
        {"array(1, 2.5, 3f)", "array<f32, 3>", {1, 2.5, 3}},
        {"array(vec2(1, 2), vec2(3, 4) * 2, vec2(.5), vec2h())[1]", "vec2h", {6, 8}},
        {"array(array(1, 2), array(3u, 4))[0]", "array<u32, 2>", {1, 2}},
        {"array(array(5, 6), array(7, 8))[1][0] + array(1, 2)[1] * 2", "AbstractInt", {11}},
        {"mat2x2(vec2(1, 2), vec2(3, 4))[1]", "vec2<AbstractFloat>", {3, 4}},
        {"array(S(), S(1, vec2(2, 3)))[1].b.g", "f32", {3}},
        {"bool(0.5)", "bool", {1}},
    };
    check_examples(examples, BD_COUNT(examples));
}

static void built_in_functions_evaluate(void **) {
    static const example examples[] = {
        {"sqrt(16)", "AbstractFloat", {4}},
        {"round(vec2(2.5, 3.5))", "vec2<AbstractFloat>", {2, 4}},
        {"fract(-0.25f)", "f32", {0.75}},
        {"degrees(atan2(1, 1))", "AbstractFloat", {45}},
        {"sign(-3)", "AbstractInt", {-1}},
        {"mix(vec2f(0, 10), vec2f(4, 20), 0.25)", "vec2f", {1, 12.5}},
        {"smoothstep(0, 4, 1)", "AbstractFloat", {0.15625}},
        {"select(vec2(1, 2), vec2(3, 4), vec2(true, false))", "vec2<AbstractInt>", {3, 2}},
        {"cross(vec3f(1, 2, 3), vec3f(4, 5, 6))", "vec3f", {-3, 6, -3}},
        {"distance(vec2(1, 1), vec2(4, 5))", "AbstractFloat", {5}},
        {"reflect(vec2f(1, -1), vec2f(0, 1))", "vec2f", {1, 1}},
        {"refract(vec2f(0, -1), vec2f(0, 1), 0.5)", "vec2f", {0, -1}},
        {"determinant(mat3x3(2, 0, 1, 1, 3, 2, 1, 1, 4))", "AbstractFloat", {18}},
        {"transpose(mat2x3f(1, 2, 3, 4, 5, 6))", "mat3x2f", {1, 4, 2, 5, 3, 6}},
        {"frexp(12f).exp", "i32", {4}},
        {"modf(-2.5).fract", "AbstractFloat", {-0.5}},
        {"ldexp(3f, 4)", "f32", {48}},
        {"extractBits(0xf0i, 4, 4)", "i32", {-1}},
        {"insertBits(0xffu, 2u, 4, 4)", "u32", {0x2f}},
        {"firstLeadingBit(-5)", "i32", {2}},
        {"reverseBits(1u)", "u32", {2147483648.0}},
        {"all(vec2(true, false))", "bool", {0}},
        {"bitcast<u32>(1f)", "u32", {0x3f800000}},
        {"bitcast<vec2h>(0xc0003c00u)", "vec2h", {1, -2}},
        {"pack4x8snorm(vec4(1, -1, 0, 2))", "u32", {0x7f00817f}},
        {"pack4xI8Clamp(vec4(-200, 1, 2, 200))", "u32", {0x7f020180}},
        {"unpack2x16unorm(0xffff0000)", "vec2f", {0, 1}},
        {"dot4I8Packed(0xff02u, 0x0304u)", "i32", {5}},
        {"quantizeToF16(2049)", "f32", {2048}},
    };
    check_examples(examples, BD_COUNT(examples));
}

static void faults_name_their_cause(void **) {
    static const char *const faults[][2] = {
        {"4294967296u", "does not fit in u32"},
        {"9223372036854775808", "does not fit"},
        {"1e39f", "does not fit in f32"},
        {"u32(-1)", "does not fit in u32"},
        {"1u << 32", "32 bits or more"},
        {"1i << 31", "does not fit"},
        {"1 % 0", "divides by zero"},
        {"1e38f * 10", "too large"},
        {"sqrt(-1)", "not defined"},
        {"-1u", "does not apply"},
        {"1i + 1f", "i32 and f32"},
        {"vec3(1, 2)", "cannot be made"},
        {"vec4(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1)", "cannot take 17 arguments"},
        {"array<f32, 2>(1, 2, 3)", "from these 3 arguments"},
        {"array(1u, 2, 3i)", "expected u32 here, but this is i32"},
        {"array(-1, 2 + 2, 3u)", "'array' does not fit in u32"},
        {"array<u32, 2>(-1, 2 + 2)", "'array' does not fit in u32"},
        {"array<f32, 1, 2, 3>()", "wrong number of template arguments"},
        {"vec2(1).z", "no component 'z'"},
        {"clamp(1, 3, 2)", "low bound"},
        {"min(1)", "takes 2 arguments"},
        {"dpdx(1)", "cannot be called"},
        {"f32", "not a value"},
        {"bitcast<vec2u>(1u)", "one size"},
        {"1 & 2 | 3", "add parentheses"},
        {"1 < 2 < 3", "add parentheses"},
    };
    for (size_t i = 0; i < BD_COUNT(faults); i++) {
        char source[128];
        snprintf(source, sizeof source, "const c = %s;", faults[i][0]);
        assert_refused(&(bd_module_desc){.source = source}, faults[i][1]);
    }
}

static void constant_that_cannot_be_held_fails_only_at_the_host(void **) {
    bd_module *module =
        reflect("const huge = array<u32, 100000000>(); const part = huge[1] + 1; const plain = 2;"
                "const parts = array(frexp(1.5), frexp(2.5));");
    assert_int_equal(module->constant_count, 1);
    assert_string_equal(module->constants[0].name, "plain");
    bd_module_destroy(module);
    assert_refused(
        &(bd_module_desc){
            .source =
                "const huge = array<u32, 100000000>();\n@group(huge[1]) @binding(0) var<uniform> u: f32;"},
        ":2:8: error: Bindery cannot work out @group");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(literals_have_their_types_and_values),
        cmocka_unit_test(literals_ignore_the_locale),
        cmocka_unit_test(operators_follow_precedence_and_types),
        cmocka_unit_test(constructors_convert_and_accesses_select),
        cmocka_unit_test(built_in_functions_evaluate),
        cmocka_unit_test(faults_name_their_cause),
        cmocka_unit_test(constant_that_cannot_be_held_fails_only_at_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
