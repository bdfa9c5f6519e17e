// Finding a part of a binding by its path, and reading and writing it.
#include "base/nearest.h"
#include "wgsl/scalar_bits.h"
#include "wgsl/types.h"

#include <float.h>

static bool is_named(const char *name, const char *text, size_t size) {
    return strncmp(name, text, size) == 0 && name[size] == '\0';
}

// Explains that the `size` bytes at `name`, which is in `path`, are wrong.
static bool explain_name(bd_message *why, const char *owner, const char *what, const char *path,
                         const bd_nearest *name) {
    const int before = (int)(name->wanted - path), size = (int)BD_MIN(name->wanted_size, 200);
    if (name->best)
        return bd_explain(why, "%s has no %s '%.*s'; did you mean '%.*s%s%s'?", owner, what, size,
                          name->wanted, before, path, name->best, name->wanted + name->wanted_size);
    return bd_explain(why, "%s has no %s '%.*s'; `bindery layout` lists them", owner, what, size,
                      name->wanted);
}

// The immediates follow the bindings in one array.
static const bd_binding *find_variable(const bd_module *module, const char *path, size_t size,
                                       bd_message *why) {
    const size_t count = module->binding_count + module->immediate_count;
    for (size_t i = 0; i < count; i++)
        if (is_named(module->bindings[i].name, path, size))
            return &module->bindings[i];
    bd_nearest nearest = {.wanted = path, .wanted_size = size};
    for (size_t i = 0; why && i < count; i++) {
        const bd_binding *binding = &module->bindings[i];
        bd_nearest_offer(&nearest, binding->name);
        for (size_t j = 0; j < BD_MIN(binding->type->member_count, 256); j++) {
            if (is_named(binding->type->members[j].name, path, size)) {
                bd_explain(why, "%s has no variable '%.*s'; did you mean '%s.%s'?", module->name, (int)size,
                           path, binding->name, path);
                return NULL;
            }
        }
    }
    explain_name(why, module->name, "variable", path, &nearest);
    return NULL;
}

const bd_binding *bd_module_find_binding(const bd_module *module, const char *name, bd_message *why) {
    return find_variable(module, name, strlen(name), why);
}

static void enter(bd_field *field, const bd_type *type, uint64_t offset) {
    field->type = type;
    field->offset += offset;
}

// '.' name
static bool follow_member(const char *path, const char **at, bd_field *field, bd_message *why) {
    const bd_type *type = field->type;
    bd_nearest name = {.wanted = *at + 1, .wanted_size = strcspn(*at + 1, ".[")};
    *at = name.wanted + name.wanted_size;
    for (uint32_t i = 0; type->kind == BD_TYPE_VECTOR && name.wanted_size == 1 && i < type->count; i++) {
        if (*name.wanted == "xyzw"[i] || *name.wanted == "rgba"[i]) {
            enter(field, type->element, (uint64_t)i * type->stride);
            return true;
        }
    }
    for (size_t i = 0; i < type->member_count; i++) {
        if (is_named(type->members[i].name, name.wanted, name.wanted_size)) {
            enter(field, type->members[i].type, type->members[i].offset);
            return true;
        }
    }
    if (type->kind == BD_TYPE_ARRAY || type->kind == BD_TYPE_MATRIX)
        return bd_explain(why, "'%.*s' is %s, so an index such as [0] must follow it",
                          (int)(name.wanted - 1 - path), path, type->name);
    for (size_t i = 0; why && i < type->member_count; i++)
        bd_nearest_offer(&name, type->members[i].name);
    return explain_name(why, type->name, type->kind == BD_TYPE_VECTOR ? "single component" : "member", path,
                        &name);
}

// '[' digits ']'
static bool follow_index(const char *path, const char **at, bd_field *field, bd_message *why) {
    const bd_type *type = field->type;
    const int before = (int)(*at - path);
    const size_t digits = **at == '[' ? strspn(*at + 1, "0123456789") : 0;
    if (digits == 0 || (*at)[1 + digits] != ']')
        return bd_explain(why, "in '%s', expected '.name' or an index such as [2] after '%.*s'", path, before,
                          path);
    if (!type->element)
        return bd_explain(why, "'%.*s' is %s, which has no elements to index", before, path, type->name);
    const uint64_t count = type->count > 0 ? type->count : UINT32_MAX;
    uint64_t index = 0;
    for (size_t i = 1; i <= digits && index < count; i++)
        index = index * 10 + (uint64_t)((*at)[i] - '0');
    if (index >= count)
        return bd_explain(why, "'%.*s' is %s, whose last index is %u, not %.*s", before, path, type->name,
                          (unsigned)(count - 1), (int)digits, *at + 1);
    *at += digits + 2;
    enter(field, type->element, index * type->stride);
    return true;
}

bool bd_module_find_field(const bd_module *module, const char *path, bd_field *field, bd_message *why) {
    const char *at = path + strcspn(path, ".[");
    const bd_binding *binding = find_variable(module, path, (size_t)(at - path), why);
    if (!binding)
        return false;
    bd_field found = {binding, binding->type, 0};
    while (*at)
        if (!(*at == '.' ? follow_member : follow_index)(path, &at, &found, why))
            return false;
    *field = found;
    return true;
}

// ---- Values ------------------------------------------------------------------------------------

// A visit to each scalar of a field in order. It reads if there is no `written`, and only checks if there is
// no `out`.
typedef struct transfer {
    const double *written;
    double *read;
    const unsigned char *in;
    unsigned char *out;
    size_t index;
    bd_message *why;
} transfer;

static bool check_numbers(const transfer *self, bd_scalar scalar, size_t count) {
    const bool real = bd_is_real(scalar);
    const double most = scalar == BD_SCALAR_F32   ? FLT_MAX
                        : scalar == BD_SCALAR_F16 ? BD_HALF_MAX
                        : scalar == BD_SCALAR_I32 ? INT32_MAX
                                                  : (double)UINT32_MAX;
    const double least = real ? -most : scalar == BD_SCALAR_I32 ? INT32_MIN : 0;
    for (size_t i = self->index; i < self->index + count; i++) {
        const double number = self->written[i];
        if (!(number >= least && number <= most && (real || number == floor(number))))
            return bd_explain(self->why, "value %zu is %.10g, but %s holds %snumbers from %.10g to %.10g",
                              i + 1, number, bd_scalar_type(scalar)->name, real ? "" : "whole ", least, most);
    }
    return true;
}

// WebGPU's buffers are little-endian, and a scalar has two bytes or four.
static uint32_t load_bits(const unsigned char *at, size_t size) {
    const uint32_t low = at[0] | (uint32_t)at[1] << 8;
    return size == 2 ? low : low | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static void store_bits(unsigned char *at, size_t size, uint32_t bits) {
    const unsigned char bytes[4] = {(unsigned char)bits, (unsigned char)(bits >> 8),
                                    (unsigned char)(bits >> 16), (unsigned char)(bits >> 24)};
    if (size == 2)
        memcpy(at, bytes, 2);
    else
        memcpy(at, bytes, 4);
}

// `count` scalars that lie side by side.
static bool transfer_scalars(transfer *self, const bd_type *type, size_t offset, size_t count) {
    const transfer now = *self;
    const bd_scalar scalar = type->scalar;
    const size_t size = type->size;
    self->index += count;
    if (now.written && !now.out)
        return check_numbers(&now, scalar, count);
    for (size_t i = now.index; i < now.index + count; i++, offset += size) {
        if (now.written)
            store_bits(now.out + offset, size, bd_scalar_to_bits(scalar, now.written[i]));
        else
            now.read[i] = bd_scalar_from_bits(scalar, load_bits(now.in + offset, size));
    }
    return true;
}

static bool transfer_value(transfer *self, const bd_type *type, size_t offset) {
    if (!type->element && !type->members)
        return transfer_scalars(self, type, offset, 1);
    if (type->element && type->kind == BD_TYPE_VECTOR)
        return transfer_scalars(self, type->element, offset, type->count);
    for (size_t i = 0; type->element && i < BD_MAX(type->count, 1); i++)
        if (!transfer_value(self, type->element, offset + i * type->stride))
            return false;
    for (size_t i = 0; i < type->member_count; i++)
        if (!transfer_value(self, type->members[i].type, offset + type->members[i].offset))
            return false;
    return true;
}

static bool check_field(const bd_field *field, size_t size, size_t count, bd_message *why) {
    const bd_type *type = field->type;
    const uint64_t wanted = bd_type_scalar_count(type);
    if (!type->host_shareable)
        return bd_explain(why, "'%s' is %s, which holds no numbers", field->binding->name, type->name);
    if (count != wanted)
        return bd_explain(why, "%s takes %llu value%s, but got %zu", type->name, (unsigned long long)wanted,
                          wanted == 1 ? "" : "s", count);
    if (field->offset > size || type->size > size - field->offset)
        return bd_explain(why, "this %s ends at byte %llu, but the data of '%s' has %zu bytes", type->name,
                          (unsigned long long)field->offset + type->size, field->binding->name, size);
    return true;
}

bool bd_field_write(const bd_field *field, void *data, size_t size, const double *numbers, size_t count,
                    bd_message *why) {
    return check_field(field, size, count, why) &&
           transfer_value(&(transfer){.written = numbers, .why = why}, field->type, 0) &&
           transfer_value(&(transfer){.written = numbers, .out = data}, field->type, (size_t)field->offset);
}

bool bd_field_read(const bd_field *field, const void *data, size_t size, double *numbers, size_t count,
                   bd_message *why) {
    return check_field(field, size, count, why) &&
           transfer_value(&(transfer){.read = numbers, .in = data}, field->type, (size_t)field->offset);
}
