// Every shader named on the command line gives the result that stands beside it or on its first line.
#include "support.h"

#include "base/file.h"

// The next string of an expected file, which has no escapes. It is ended in place.
static const char *next_string(char **at) {
    char *start = strchr(*at, '"');
    if (!start)
        return NULL;
    *at = strchr(start + 1, '"');
    *(*at)++ = '\0';
    return start + 1;
}

static unsigned long next_number(char **at) {
    return strtoul(*at + 1, at, 10);
}

static bool list_goes_on(const char *at) {
    return at[strcspn(at, "\"]}")] == '"';
}

static void check_stages(const bd_binding *binding, char **at) {
    uint32_t stages = 0;
    while (list_goes_on(*at)) {
        const char *stage = next_string(at);
        stages |= *stage == 'v' ? BD_STAGE_VERTEX : *stage == 'f' ? BD_STAGE_FRAGMENT : BD_STAGE_COMPUTE;
    }
    assert_int_equal(binding->stages, stages);
}

static void check_offsets(const bd_module *module, const bd_binding *binding, char **at) {
    while (list_goes_on(*at)) {
        const char *rest = next_string(at);
        char path[512];
        snprintf(path, sizeof path, "%s%s%s", binding->name, *rest == '[' ? "" : ".", rest);
        bd_field field;
        bd_message why;
        if (!bd_module_find_field(module, path, &field, &why))
            fail_msg("%s", why.text);
        assert_int_equal(field.offset, next_number(at));
    }
}

static const bd_binding *next_buffer(const bd_module *module, size_t *index) {
    while (*index < module->binding_count && module->bindings[*index].space == BD_SPACE_HANDLE)
        ++*index;
    return *index < module->binding_count ? &module->bindings[(*index)++] : NULL;
}

static void check_binding(const bd_module *module, const bd_binding *binding, char **at) {
    assert_non_null(binding);
    assert_int_equal(binding->group, next_number(at));
    assert_string_equal(next_string(at), "binding");
    assert_int_equal(binding->binding, next_number(at));
    assert_string_equal(next_string(at), "name");
    assert_string_equal(binding->name, next_string(at));
    assert_string_equal(next_string(at), "space");
    assert_string_equal(binding->space == BD_SPACE_UNIFORM ? "uniform" : "storage", next_string(at));
    assert_string_equal(next_string(at), "min_binding_size");
    assert_int_equal(binding->min_size, next_number(at));
    assert_string_equal(next_string(at), "stages");
    check_stages(binding, at);
    assert_string_equal(next_string(at), "offsets");
    check_offsets(module, binding, at);
}

static void valid_shader_reflects_as_dawn_runs_it(void **state) {
    const char *path = *state;
    bd_module *module = create_valid(&(bd_module_desc){.path = path});
    char expected_path[1024];
    snprintf(expected_path, sizeof expected_path, "%.*s.json", (int)(strlen(path) - strlen(".wgsl")), path);
    bd_text expected = {0};
    if (bd_file_read(expected_path, SIZE_MAX, &expected) == 0) {
        char *at = expected.data;
        size_t index = 0;
        assert_string_equal(next_string(&at), "bindings");
        while (next_string(&at))
            check_binding(module, next_buffer(module, &index), &at);
        assert_null(next_buffer(module, &index));
    }
    bd_text_free(&expected);
    bd_module_destroy(module);
}

static void invalid_shader_fails_at_its_line(void **state) {
    bd_text source = {0};
    assert_int_equal(bd_file_read(*state, SIZE_MAX, &source), 0);
    char place[32];
    snprintf(place, sizeof place, ".wgsl:%lu:", strtoul(source.data + strlen("// error at line"), NULL, 10));
    assert_refused(&(bd_module_desc){.path = *state}, place);
    bd_text_free(&source);
}

int main(int argc, char **argv) {
    struct CMUnitTest *tests = argc > 1 ? calloc((size_t)argc, sizeof *tests) : NULL;
    if (!tests)
        return 2;
    for (int i = 1; i < argc; i++)
        tests[i - 1] = (struct CMUnitTest){.name = argv[i],
                                           .test_func = strstr(argv[i], "/invalid/")
                                                            ? invalid_shader_fails_at_its_line
                                                            : valid_shader_reflects_as_dawn_runs_it,
                                           .initial_state = argv[i]};
    const int failures = _cmocka_run_group_tests("cases", tests, (size_t)argc - 1, NULL, NULL);
    free(tests);
    return failures != 0;
}
