// Each shader on the command line gives the JSON that Dawn's results call for, and headers in which
// the compilers find Dawn's offsets.
#include "compilers.h"

#include <stdlib.h>
#include <string.h>

static char **paths;
static size_t path_count;

#ifdef HAVE_CJSON
#include <cjson/cJSON.h>

static const cJSON *field(const cJSON *object, const char *name) {
    const cJSON *found = cJSON_GetObjectItemCaseSensitive(object, name);
    if (!found)
        fail_msg("there is no \"%s\" in %s", name, cJSON_Print(object));
    return found;
}

static const char *string_field(const cJSON *object, const char *name) {
    return cJSON_GetStringValue(field(object, name));
}

static double number_field(const cJSON *object, const char *name) {
    return cJSON_GetNumberValue(field(object, name));
}

// One shader, while its expected values are compared.
typedef struct subject {
    const char *path, *prefix, *header;
    cJSON *json;
    bd_text *checks; // C that asserts the expected offsets.
} subject;

// C may have renamed a member. Its struct's assertions name the members in order.
static const char *member_in_c(const subject *shader, const char *structure, int index) {
    const char *start = bd_test_format("offsetof(%s_%s, ", shader->prefix, structure), *at = shader->header;
    for (int i = 0; i <= index; i++) {
        at = strstr(at, start);
        assert_non_null(at);
        at += strlen(start);
    }
    return bd_test_format("%.*s", (int)strcspn(at, ")"), at);
}

// Follows an access path through the JSON. Returns its offset, and spells it for C in `c_path`.
static double follow(const subject *shader, const cJSON *type, const char *path, bd_text *c_path) {
    double offset = 0;
    while (*path) {
        if (*path == '[') {
            const size_t size = strcspn(path, "]") + 1;
            offset += strtod(path + 1, NULL) * number_field(type, "stride");
            type = field(type, "element");
            bd_text_append(c_path, path, size);
            path += size;
            continue;
        }
        path += *path == '.';
        const char *name = bd_test_format("%.*s", (int)strcspn(path, ".["), path),
                   *structure = string_field(type, "name");
        const cJSON *members = field(field(field(shader->json, "structs"), structure), "members");
        int index = 0;
        while (strcmp(string_field(cJSON_GetArrayItem(members, index), "name"), name) != 0)
            index++;
        offset += number_field(cJSON_GetArrayItem(members, index), "offset");
        type = field(cJSON_GetArrayItem(members, index), "type");
        bd_text_format(c_path, ".%s", member_in_c(shader, structure, index));
        path += strlen(name);
    }
    return offset;
}

// Declares a struct whose member `value` has the type that the variable's setter takes.
static const char *declare_holder(const subject *shader, const cJSON *binding) {
    const char *name = string_field(binding, "name"),
               *holder = bd_test_format("%s_holds_%s", shader->prefix, name);
    const char *start = bd_test_format("void %s_set_%s(bd_pass pass, const ", shader->prefix, name);
    const char *type = strstr(shader->header, start);
    assert_non_null(type);
    type += strlen(start);
    const char *extents = strstr(strchr(type, ' '), "value") + strlen("value");
    const bool open = cJSON_IsNull(cJSON_GetObjectItem(field(binding, "type"), "count"));
    extents += strncmp(extents, "[]", 2) == 0 ? 2 : 0;
    bd_text_format(shader->checks, "typedef struct { %.*s value%s%.*s; } %s;\n", (int)strcspn(type, " "),
                   type, open ? "[1]" : "", (int)strcspn(extents, ",)"), extents, holder);
    return holder;
}

static void compare_binding(const subject *shader, const cJSON *actual, const cJSON *expected) {
    static const char *const keys[] = {"group", "binding", "name", "space", "min_binding_size", "stages"};
    for (size_t i = 0; i < BD_COUNT(keys); i++)
        if (!cJSON_Compare(field(actual, keys[i]), field(expected, keys[i]), true))
            fail_msg("%s: \"%s\" differs in %s", shader->path, keys[i], cJSON_Print(actual));
    const char *holder = declare_holder(shader, actual);
    // A struct that ends in an array is aligned no further than malloc's blocks are.
    if (number_field(field(actual, "type"), "align") <= 16)
        bd_text_format(shader->checks, "static_assert(sizeof(%s) == %.0f, \"\");\n", holder,
                       number_field(expected, "min_binding_size"));
    for (const cJSON *offset = field(expected, "offsets")->child; offset; offset = offset->next) {
        bd_text_format(shader->checks, "static_assert(offsetof(%s, value", holder);
        if (follow(shader, field(actual, "type"), offset->string, shader->checks) != offset->valuedouble)
            fail_msg("%s: %s is not at %.0f", shader->path, offset->string, offset->valuedouble);
        bd_text_format(shader->checks, ") == %.0f, \"\");\n", offset->valuedouble);
    }
}

static void compare_bindings(const subject *shader, const char *expected_path) {
    cJSON *expected = cJSON_Parse(bd_test_read(expected_path, NULL));
    const cJSON *wanted = field(expected, "bindings")->child;
    for (const cJSON *actual = field(shader->json, "bindings")->child; actual; actual = actual->next) {
        if (strcmp(string_field(actual, "space"), "handle") == 0)
            continue;
        assert_non_null(wanted);
        compare_binding(shader, actual, wanted);
        wanted = wanted->next;
    }
    assert_null(wanted);
    cJSON_Delete(expected);
}

static void json_and_offsetof_give_the_expected_values(void **) {
    bd_text headers = {0}, checks = {0};
    for (size_t i = 0; i < path_count; i++) {
        bd_module *module = load_valid(&(bd_module_desc){.path = paths[i]});
        subject shader = {.path = paths[i], .prefix = bd_test_format("shader%zu", i), .checks = &checks};
        bd_text json = bd_output_create();
        bd_json_write(module, &json);
        shader.json = cJSON_ParseWithOpts(keep_output(&json), NULL, true);
        if (!shader.json)
            fail_msg("%s: the JSON does not parse", paths[i]);
        shader.header =
            header_of(module, &(bd_header_desc){.emit = BD_EMIT_BINDERY, .prefix = shader.prefix});
        bd_text_add(&headers, shader.header);
        const char *expected =
            bd_test_format("%.*s.json", (int)(strlen(paths[i]) - strlen(".wgsl")), paths[i]);
        if (bd_test_exists(expected))
            compare_bindings(&shader, expected);
        cJSON_Delete(shader.json);
        bd_module_destroy(module);
    }
    bd_text_add(&headers, keep_output(&checks));
    assert_compiles(bd_test_folder(), keep_output(&headers), NULL);
}
#else
static void json_and_offsetof_give_the_expected_values(void **) {
    bd_test_skip("cJSON is not installed");
}
#endif

static void assert_level_compiles(bd_emit emit) {
    bd_text headers = {0};
    for (size_t i = 0; i < path_count; i++) {
        bd_module *module = load_valid(&(bd_module_desc){.path = paths[i]});
        bd_header_write(module, &(bd_header_desc){.emit = emit, .prefix = bd_test_format("shader%zu", i)},
                        &headers);
        bd_module_destroy(module);
    }
    bd_text_add(&headers, emit == BD_EMIT_STRUCTS ? "#ifdef WEBGPU_H_\n#error\n#endif\n"
                                                  : "#ifdef BINDERY_BASE_H\n#error\n#endif\n");
    assert_compiles(bd_test_folder(), keep_output(&headers), NULL);
}

static void structs_compile_without_webgpu(void **) {
    assert_level_compiles(BD_EMIT_STRUCTS);
}

static void layouts_compile_without_bindery(void **) {
    assert_level_compiles(BD_EMIT_WEBGPU);
}

static void every_table_can_be_drawn(void **) {
    for (size_t i = 0; i < path_count; i++) {
        bd_module *module = load_valid(&(bd_module_desc){.path = paths[i]});
        bd_text table = bd_output_create();
        bd_table_write(module, &table);
        const char *text = keep_output(&table);
        for (size_t j = 0; j < module->binding_count; j++)
            assert_contains(
                text, bd_test_format(" %s: %s", module->bindings[j].name, module->bindings[j].type->name));
        bd_module_destroy(module);
    }
}

int main(int argc, char **argv) {
    paths = argv + 1;
    path_count = (size_t)argc - 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_and_offsetof_give_the_expected_values),
        cmocka_unit_test(structs_compile_without_webgpu),
        cmocka_unit_test(layouts_compile_without_bindery),
        cmocka_unit_test(every_table_can_be_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
