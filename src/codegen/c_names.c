// From WGSL's names to identifiers that C and C++ accept, and that clash with nothing.
#include "codegen/writer.h"

#include "base/memory.h"
#include "wgsl/unicode.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// In the order of strcmp. Macros that take arguments, such as `min`, do no harm to a member.
// clang-format off
static const char *const reserved_words[] = {
    "BIG_ENDIAN", "BUFSIZ", "BYTE_ORDER", "CHAR_BIT", "CHAR_MAX", "CHAR_MIN", "CLOCKS_PER_SEC", "EDOM",
    "EINVAL", "ENOMEM", "EOF", "ERANGE", "EXIT_FAILURE", "EXIT_SUCCESS", "FALSE", "FILE", "HUGE_VAL",
    "HUGE_VALF", "I", "INFINITY", "LITTLE_ENDIAN", "LLONG_MAX", "LLONG_MIN", "LONG_MAX", "LONG_MIN",
    "MAXFLOAT", "MB_CUR_MAX", "M_1_PI", "M_2_PI", "M_2_SQRTPI", "M_E", "M_LN10", "M_LN2", "M_LOG10E",
    "M_LOG2E", "M_PI", "M_PI_2", "M_PI_4", "M_SQRT1_2", "M_SQRT2", "NAN", "NDEBUG", "NULL", "PATH_MAX",
    "PTRDIFF_MAX", "PTRDIFF_MIN", "PTRDIFF_WIDTH", "RAND_MAX", "SCHAR_MAX", "SCHAR_MIN", "SEEK_CUR",
    "SEEK_END", "SEEK_SET", "SHRT_MAX", "SHRT_MIN", "SIZE_MAX", "SIZE_WIDTH", "TRUE", "UCHAR_MAX",
    "ULLONG_MAX", "ULONG_MAX", "USHRT_MAX", "WCHAR_MAX", "WCHAR_MIN", "WCHAR_WIDTH", "WIN32", "WIN64",
    "WINNT", "WINT_MAX", "WINT_MIN", "WINT_WIDTH", "_Accum", "_Alignas", "_Alignof", "_Atomic", "_BitInt",
    "_Bool", "_Complex", "_Complex_I", "_Countof", "_ExtInt", "_Fract", "_Generic", "_Imaginary", "_Nonnull",
    "_Noreturn", "_Null_unspecified", "_Nullable", "_Nullable_result", "_Pragma", "_Sat", "_Static_assert",
    "_Thread_local", "alignas", "alignof", "and", "and_eq", "asm", "assert", "auto", "bitand", "bitor",
    "bool", "break", "case", "catch", "char", "char16_t", "char32_t", "char8_t", "class", "clock_t",
    "co_await", "co_return", "co_yield", "compl", "complex", "concept", "const", "const_cast", "consteval",
    "constexpr", "constinit", "continue", "contract_assert", "decltype", "default", "delete", "div_t", "do",
    "double", "double_t", "dynamic_cast", "else", "enum", "errno", "explicit", "export", "extern", "false",
    "float", "float_t", "for", "friend", "goto", "i386", "if", "imaginary", "inline", "int", "linux",
    "locale_t", "long", "math_errhandling", "max_align_t", "mutable", "namespace", "new", "noexcept",
    "noreturn", "not", "not_eq", "nullptr", "nullptr_t", "off_t", "offsetof", "operator", "or", "or_eq",
    "private", "protected", "ptrdiff_t", "public", "register", "reinterpret_cast", "requires", "restrict",
    "return", "short", "signed", "size_t", "sizeof", "ssize_t", "static", "static_assert", "static_cast",
    "stderr", "stdin", "stdout", "struct", "switch", "template", "this", "thread_local", "throw", "time_t",
    "true", "try", "typedef", "typeid", "typename", "typeof", "typeof_unqual", "union", "unix", "unsigned",
    "using", "va_list", "virtual", "void", "volatile", "wchar_t", "while", "wint_t", "xor", "xor_eq",
};
// clang-format on

// Families of macros and types, by what their names start with.
static const char *const reserved_starts[] = {"BD_",   "bd_", "BINDERY_",    "WGPU",   "FLT_",    "DBL_",
                                              "LDBL_", "FP_", "SIG_ATOMIC_", "_Float", "_Decimal"};

// Letters that are their own normal form and look like no punctuation, so that no compiler warns.
static const struct {
    uint32_t first, last;
} plain_letters[] = {
    // clang-format off
    {0xb5, 0xb5}, {0xc0, 0x1bf}, {0x1c4, 0x2af}, {0x1e00, 0x1eff},     // Latin
    {0x388, 0x3f5}, {0x400, 0x587}, {0x10d0, 0x10fa},                  // Greek, Cyrillic, Armenian, Georgian
    {0x5d0, 0x5ea}, {0x620, 0x64a}, {0x904, 0x939}, {0xe01, 0xe30},    // Hebrew, Arabic, Devanagari, Thai
    {0x3041, 0x3096}, {0x30a1, 0x30fe},                                // Kana
    {0x3400, 0x4db5}, {0x4e00, 0x9fd5}, {0xac00, 0xd7a3},              // Han, Hangul
    {0x1d400, 0x1d7cb},                                                // Mathematics
    // clang-format on
};

static bool is_digit(uint32_t point) {
    return point >= '0' && point <= '9';
}

static bool fits_identifier(uint32_t point) {
    if (point < 0x80)
        return point == '_' || is_digit(point) || ((point | 0x20) >= 'a' && (point | 0x20) <= 'z');
    for (size_t i = 0; i < BD_COUNT(plain_letters); i++)
        if (point >= plain_letters[i].first && point <= plain_letters[i].last)
            return bd_classify(point) == BD_NAME_STARTS;
    return false;
}

// The size of the first character if it fits an identifier, else 0.
static size_t identifier_character(const char *text) {
    uint32_t point = (unsigned char)*text;
    const size_t size = point < 0x80 ? 1 : bd_utf8_decode(text, &point);
    return size > 0 && fits_identifier(point) ? size : 0;
}

static size_t identifier_span(const char *text) {
    size_t span = 0;
    for (size_t size; (size = identifier_character(text + span)) > 0;)
        span += size;
    return span;
}

bool bd_is_identifier(const char *text) {
    return *text && !is_digit((unsigned char)*text) && !text[identifier_span(text)];
}

static int compare_words(const void *name, const void *word) {
    return strcmp(name, *(const char *const *)word);
}

static const char *skip(const char *text, const char *start) {
    return *text == *start && strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : text;
}

// As `uint_fast8_t` and `INTPTR_MAX`, but not `intensity_t`.
static bool is_from_stdint(const char *name) {
    static const char *const widths[] = {"_least", "_LEAST", "_fast", "_FAST", "ptr", "PTR", "max", "MAX"};
    static const char *const ends[] = {"_t", "_MAX", "_MIN", "_WIDTH", "_C"};
    const char *start = name + (*name == 'u' || *name == 'U'), *rest = skip(skip(start, "int"), "INT");
    if (rest == start)
        return false;
    for (size_t i = 0; i < BD_COUNT(widths); i++)
        rest = skip(rest, widths[i]);
    rest += strspn(rest, "0123456789");
    for (size_t i = 0; i < BD_COUNT(ends); i++)
        if (strcmp(rest, ends[i]) == 0)
            return true;
    return false;
}

// No name that ends in an underscore is reserved, so adding one always frees a name.
static bool is_reserved(const char *name) {
    const size_t size = strlen(name);
    if (size == 0 || name[size - 1] == '_')
        return false;
    // Compilers and libraries define any number of macros like _WIN32 and __linux.
    if (name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z' &&
                                              !strpbrk(name, "abcdefghijklmnopqrstuvwxyz"))))
        return true;
    for (size_t i = 0; i < BD_COUNT(reserved_starts); i++)
        if (skip(name, reserved_starts[i]) != name)
            return true;
    return is_from_stdint(name) ||
           bsearch(name, reserved_words, BD_COUNT(reserved_words), sizeof *reserved_words, compare_words);
}

// With a prefix such as `bd`, every name would be of a reserved family.
bool bd_is_prefix(const char *text) {
    char name[32];
    snprintf(name, sizeof name, "%.24s_x", text);
    return bd_is_identifier(text) && !is_reserved(name);
}

// A member may not share a name at file scope either: that might be a macro, or the member's own type.
static bool is_free(const bd_writer *writer, const bd_name_set *scope, const char *name) {
    return !is_reserved(name) && !bd_name_set_has(&writer->names, name) &&
           (scope == &writer->names || !bd_name_set_has(scope, name));
}

bool bd_is_free_member(const bd_writer *writer, const char *name) {
    return is_free(writer, &writer->members, name);
}

static void fail(bd_writer *writer) {
    writer->out->failed = true;
}

void *bd_writer_take(bd_writer *writer, size_t count, size_t size) {
    void *items = writer->out->failed ? NULL : bd_arena_zeroed(&writer->arena, count, size);
    if (!items)
        fail(writer);
    return items;
}

static const char *keep_scratch(bd_writer *writer) {
    const bd_text *scratch = &writer->scratch;
    const char *copy = scratch->failed || writer->out->failed
                           ? NULL
                           : bd_arena_string(&writer->arena, scratch->data, scratch->size);
    if (!copy)
        fail(writer);
    return copy ? copy : "";
}

static void clear_scratch(bd_writer *writer) {
    writer->scratch.size = 0;
    bd_text_add(&writer->scratch, "");
}

const char *bd_string(bd_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    clear_scratch(writer);
    bd_text_format_list(&writer->scratch, format, arguments);
    va_end(arguments);
    return keep_scratch(writer);
}

static const char *take(bd_writer *writer, bd_name_set *scope, const char *name) {
    if (!bd_name_set_add(scope, name))
        fail(writer);
    return name;
}

// A WGSL name may hold letters that some compiler refuses. Each becomes its number, as `u0301`.
static void add_identifier(bd_text *text, const char *name) {
    while (*name) {
        size_t size = identifier_span(name);
        bd_text_append(text, name, size);
        uint32_t point;
        if (size == 0) {
            size = bd_utf8_decode(name, &point);
            bd_text_format(text, "u%04" PRIX32, point);
        }
        name += size;
    }
}

// Takes the name in the scratch text, or the first free one that underscores after it give.
static const char *claim_scratch(bd_writer *writer, bd_name_set *scope) {
    enum { MOST_UNDERSCORES = 16 }; // Past this a number is added, so that time stays linear.
    bd_text *name = &writer->scratch;
    for (size_t added = 0; !name->failed && !is_free(writer, scope, name->data); added++) {
        if (added < MOST_UNDERSCORES)
            bd_text_add(name, "_");
        else
            bd_text_format(name, "%zu_", scope->count);
    }
    return take(writer, scope, keep_scratch(writer));
}

const char *bd_claim(bd_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    writer->wanted.size = 0;
    bd_text_format_list(&writer->wanted, format, arguments);
    va_end(arguments);
    clear_scratch(writer);
    bd_text_add(&writer->scratch, writer->prefix);
    bd_text_add(&writer->scratch, "_");
    if (writer->wanted.failed)
        fail(writer);
    else
        add_identifier(&writer->scratch, writer->wanted.data);
    return claim_scratch(writer, &writer->names);
}

const char *bd_claim_member(bd_writer *writer, const char *wanted) {
    clear_scratch(writer);
    add_identifier(&writer->scratch, wanted);
    return claim_scratch(writer, &writer->members);
}

void bd_claim_members(bd_writer *writer, const char **names, size_t count) {
    bd_name_set_free(&writer->members);
    bool *kept = bd_writer_take(writer, count, sizeof *kept);
    for (size_t i = 0; kept && i < count; i++) {
        kept[i] = bd_is_identifier(names[i]) && bd_is_free_member(writer, names[i]);
        if (kept[i])
            take(writer, &writer->members, names[i]);
    }
    for (size_t i = 0; kept && i < count; i++)
        if (!kept[i])
            names[i] = bd_claim_member(writer, names[i]);
}

bool bd_reserve_names(bd_writer *writer) {
    for (size_t i = 0; i < writer->desc->type_count; i++)
        take(writer, &writer->names, writer->desc->types[i].to);
    // The reserved names that end in an underscore.
    take(writer, &writer->names, "WEBGPU_H_");
    take(writer, &writer->names, "WGPU_H_");
    return !writer->out->failed;
}

const char *bd_prefix_of(bd_writer *writer, const char *path) {
    const char *name = bd_os_file_name(path), *dot = strrchr(name, '.');
    const char *end = dot && dot != name ? dot : name + strlen(name);
    clear_scratch(writer);
    for (const char *at = name; at < end;) {
        const size_t size = identifier_character(at);
        bd_text_append(&writer->scratch, size > 0 ? at : "_", BD_MAX(size, 1));
        at += BD_MAX(size, 1);
        while (size == 0 && at < end && bd_utf8_continues(*at))
            at++;
    }
    const char *stem = keep_scratch(writer);
    if (bd_is_prefix(stem))
        return stem;
    return bd_string(writer, is_digit((unsigned char)*stem) ? "_%s" : "wgsl_%s", stem);
}
