// A libFuzzer target for the front end, the batching rewrite and the generator. The bytes are a shader;
// after each byte 1 comes another file, which the shader can include as "a", "b" and so on.
#include "codegen/codegen.h"

#include <bindery/batch.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // NOLINT(misc-use-internal-linkage)

typedef struct input {
    const char *data;
    size_t size;
} input;

static void require(bool truth) {
    if (!truth)
        abort();
}

static const char *read_part(void *user, const char *path, size_t *size) {
    const input *whole = user;
    const char *start = whole->data, *end = start + whole->size;
    for (int skipped = strcmp(path, "root") == 0 ? 0 : (*path & 3) + 1; skipped > 0; skipped--) {
        start = memchr(start, 1, (size_t)(end - start));
        if (!start)
            return NULL;
        start++;
    }
    const char *cut = memchr(start, 1, (size_t)(end - start));
    *size = (size_t)((cut ? cut : end) - start);
    return start;
}

// Pinning must leave a shader valid and its layout as it was.
static void check_translation(const bd_module *module) {
    bd_source_destroy(bd_module_translate(module, BD_DIALECT_STANDARD));
    bd_source_destroy(bd_module_translate(module, BD_DIALECT_WGPU_27));
    bd_source *source = bd_module_translate(module, BD_DIALECT_AS_WRITTEN);
    bd_module *again = bd_module_create(&(bd_module_desc){.source = source->text});
    require(again->valid && again->binding_count == module->binding_count);
    for (size_t i = 0; i < module->binding_count; i++)
        require(again->bindings[i].key == module->bindings[i].key);
    bd_module_destroy(again);
    bd_source_destroy(source);
}

// What is written by path must read back, and each word of the source is tried as a path's end.
static void check_paths(const bd_module *module, const bd_binding *binding) {
    enum { MOST_NUMBERS = 64, MOST_BYTES = 1024 };
    const char *rest = strstr(module->source + binding->place.offset + 1, binding->name);
    for (size_t size = 0; size < 24 && (size == 0 || (rest && rest[size - 1])); size++) {
        char path[24] = "";
        if (size > 0)
            memcpy(path, rest, size);
        bd_field field;
        bd_message why;
        if (!bd_module_find_field(module, size > 0 ? path : binding->name, &field, &why))
            continue;
        const uint64_t count = bd_type_scalar_count(field.type);
        double written[MOST_NUMBERS], read[MOST_NUMBERS];
        unsigned char bytes[MOST_BYTES] = {0};
        for (int i = 0; i < MOST_NUMBERS; i++)
            written[i] = i;
        if (count > MOST_NUMBERS ||
            !bd_field_write(&field, bytes, sizeof bytes, written, (size_t)count, &why))
            continue;
        require(bd_field_read(&field, bytes, sizeof bytes, read, (size_t)count, &why));
        for (size_t i = 0; i < count; i++)
            require(read[i] == written[i]);
    }
}

// The last vertex and fragment stages are batched on the uniforms that the bits of `choice` leave in.
static void check_batching(const bd_module *module, size_t choice) {
    enum { MOST_KEYS = 8, MOST_INPUTS = 16 };
    uint64_t keys[MOST_KEYS];
    bd_batch_desc desc = {.keys = keys,
                          .instance_bits = choice % 2 * 12,
                          .helpers_read_zeros = choice % 5 == 0,
                          .dialect = (bd_dialect)(choice % 3)};
    for (size_t i = 0; i < module->binding_count && i < MOST_KEYS; i++)
        if (module->bindings[i].space == BD_SPACE_UNIFORM && !(choice >> (i + 1) & 1))
            keys[desc.key_count++] = module->bindings[i].key;
    for (size_t i = 0; i < module->entry_point_count; i++) {
        const bd_entry_point *entry_point = &module->entry_points[i];
        if (entry_point->stage != BD_STAGE_COMPUTE)
            *(entry_point->stage == BD_STAGE_VERTEX ? &desc.vertex : &desc.fragment) =
                (bd_batch_stage){module, entry_point};
    }
    bd_batch_attribute attributes[MOST_INPUTS];
    for (uint32_t i = 0; i < MOST_INPUTS; i++)
        attributes[i] = (bd_batch_attribute){.offset = 16 * i, .components = 1 + i % 4};
    const bd_batch_fetch fetch = {
        .binding = 200, .index_size = (uint32_t)(choice % 3) * 2, .attributes = attributes};
    if (choice % 4 == 0 && desc.vertex.module && desc.vertex.entry_point->input_count <= MOST_INPUTS)
        desc.fetch = &fetch;
    bd_batch *batch = bd_batch_create(&desc);
    require(batch->declined ? *batch->declined != '\0' : batch->stages != 0 && batch->stride % 4 == 0);
    for (size_t i = 0; i < desc.key_count && !batch->declined; i++)
        require(batch->offsets[i] % 4 == 0 && batch->offsets[i] < batch->stride);
    bd_batch_destroy(batch);
}

static void generate(const bd_module *module, bd_emit emit) {
    bd_text out = bd_output_create();
    bd_header_write(module, &(bd_header_desc){.emit = emit}, &out);
    bd_json_write(module, &out);
    bd_table_write(module, &out);
    bd_depfile_write(module, "root.h", &out);
    bd_text_free(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const bd_define defines[] = {{"A", NULL}, {"N", "3"}, {"BASE", "2u + 1"}};
    input whole = {size > 0 ? (const char *)data : "", size};
    bd_module *module = bd_module_create(&(bd_module_desc){
        .path = "root", .read = read_part, .user = &whole, .defines = defines, .define_count = 3});
    require(module->valid || module->diagnostic_count > 0);
    if (module->valid) {
        check_translation(module);
        bd_review_destroy(bd_module_review(module));
        for (size_t i = 0; i < module->entry_point_count; i++)
            bd_module_would_abort(module, &module->entry_points[i], &(bd_message){0});
        for (size_t i = 0; i < module->binding_count; i++)
            check_paths(module, &module->bindings[i]);
        check_batching(module, size);
        generate(module, (bd_emit)(size % 3));
    }
    bd_module_destroy(module);
    return 0;
}
