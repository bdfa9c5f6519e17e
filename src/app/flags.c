#include "app/flags.h"

#include "app/output.h"
#include "base/memory.h"
#include "base/nearest.h"
#include "base/os.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The program's own flags, and then the standard ones.
typedef struct flag_table {
    const bd_app_desc *desc;
    const bd_flag *standard;
    size_t count;
    bd_options *options;
} flag_table;

static const bd_flag *flag_at(const flag_table *table, size_t index) {
    const size_t own = table->desc->flag_count;
    return index < own ? &table->desc->flags[index] : &table->standard[index - own];
}

static bool is_positional(const bd_flag *flag) {
    return flag->name[0] != '-';
}

// The table's count if there is none.
static size_t find_flag(const flag_table *table, const char *name, size_t size) {
    size_t index = 0;
    while (index < table->count && (strncmp(flag_at(table, index)->name, name, size) != 0 ||
                                    flag_at(table, index)->name[size] != '\0'))
        index++;
    return index;
}

static size_t next_positional(const flag_table *table, size_t index) {
    while (index < table->count && !is_positional(flag_at(table, index)))
        index++;
    return index;
}

// ---- Values ------------------------------------------------------------------------------------

// Returns where the digits end, or NULL if there are none or too many.
static const char *scan_count(const char *text, uint32_t *count) {
    const size_t digits = strspn(text, "0123456789");
    const unsigned long long value = strtoull(text, NULL, 10);
    if (digits == 0 || value > UINT32_MAX)
        return NULL;
    *count = (uint32_t)value;
    return text + digits;
}

static bool read_count(const char *text, uint32_t least, uint32_t *count, bd_message *why) {
    const char *end = scan_count(text, count);
    return (end && !*end && *count >= least) ||
           bd_explain(why, "expected a whole number from %u to %u", least, UINT32_MAX);
}

static bool read_number(const char *text, double *number, bd_message *why) {
    char *end;
    *number = strtod(text, &end);
    return (end != text && !*end && fabs(*number) <= DBL_MAX) || bd_explain(why, "expected a number");
}

static bool take_size(const char *value, void *user, bd_message *why) {
    bd_options *options = user;
    const char *end = scan_count(value, &options->width);
    end = end && *end == 'x' ? scan_count(end + 1, &options->height) : NULL;
    return (end && !*end && options->width && options->height) ||
           bd_explain(why, "expected a width and a height of at least 1, as in 800x600");
}

static bool take_frames(const char *value, void *user, bd_message *why) {
    return read_count(value, 1, &((bd_options *)user)->frames, why);
}

static bool take_fps(const char *value, void *user, bd_message *why) {
    bd_options *options = user;
    options->fps_given = true;
    return (read_number(value, &options->fps, why) && options->fps >= 1e-6) ||
           bd_explain(why, "expected a number above 0");
}

static bool take_output(const char *value, void *user, bd_message *why) {
    bd_options *options = user;
    options->output = value;
    options->headless = true;
    return bd_output_check_name(value, why);
}

static bool assign(const flag_table *table, size_t index, const char *value, bd_message *why) {
    const bd_flag *flag = flag_at(table, index);
    void *user = index < table->desc->flag_count ? table->desc->user : table->options;
    bd_message reason = {"it is not valid"};
    if (flag->text)
        *flag->text = value;
    return ((!flag->number || read_number(value, flag->number, &reason)) &&
            (!flag->count || read_count(value, 0, flag->count, &reason)) &&
            (!flag->take || flag->take(value, user, &reason))) ||
           bd_explain(why, "%s '%.100s': %s", flag->name, value, reason.text);
}

// ---- The command line --------------------------------------------------------------------------

static bool refuse_unknown(const flag_table *table, const char *name, size_t size, bd_message *why) {
    bd_nearest nearest = {.wanted = name, .wanted_size = size};
    for (size_t i = 0; i < table->count; i++)
        bd_nearest_offer(&nearest, flag_at(table, i)->name);
    return nearest.best
               ? bd_explain(why, "unknown flag '%.*s'; did you mean '%s'?", (int)size, name, nearest.best)
               : bd_explain(why, "unknown flag '%.*s'", (int)size, name);
}

// Reads `--name`, `--name=VALUE` or `--name VALUE`, and leaves `at` on the last word that it used.
static bool read_flag(const flag_table *table, int *at, bd_message *why) {
    const char *word = table->desc->argv[*at];
    const size_t size = strcspn(word, "=");
    const size_t index = find_flag(table, word, size);
    if (index == table->count)
        return refuse_unknown(table, word, size, why);
    const bd_flag *flag = flag_at(table, index);
    if (flag->on) {
        *flag->on = true;
        return !word[size] || bd_explain(why, "%s takes no value", flag->name);
    }
    if (word[size])
        return assign(table, index, word + size + 1, why);
    if (++*at == table->desc->argc)
        return bd_explain(why, "%s needs a value", flag->name);
    return assign(table, index, table->desc->argv[*at], why);
}

static bool read_words(const flag_table *table, const bool *help, bd_message *why) {
    size_t positional = next_positional(table, 0);
    bool flags_ended = false;
    for (int at = 1; at < table->desc->argc && !*help; at++) {
        const char *word = table->desc->argv[at];
        if (flags_ended || word[0] != '-' || word[1] == '\0') {
            if (positional == table->count)
                return bd_explain(why, "unexpected argument '%s'", word);
            if (!assign(table, positional, word, why))
                return false;
            positional = next_positional(table, positional + 1);
        } else if (strcmp(word, "--") == 0)
            flags_ended = true;
        else if (!read_flag(table, &at, why))
            return false;
    }
    return *help || positional == table->count ||
           bd_explain(why, "missing %s", flag_at(table, positional)->name);
}

static void print_help(const flag_table *table) {
    printf("Usage: %s", table->options->name);
    for (size_t i = next_positional(table, 0); i < table->count; i = next_positional(table, i + 1))
        printf(" %s", flag_at(table, i)->name);
    printf(" [FLAGS]\n\n");
    const char *usage = table->desc->usage;
    if (usage && *usage)
        printf("%s%s\n", usage, usage[strlen(usage) - 1] == '\n' ? "" : "\n");
    for (size_t i = 0; i < table->count; i++) {
        const bd_flag *flag = flag_at(table, i);
        if (!flag->help || find_flag(table, flag->name, strlen(flag->name)) != i)
            continue;
        const int width = printf("  %s %s", flag->name, flag->value ? flag->value : "");
        printf("%*s %s\n", BD_MAX(25 - width, 0), "", flag->help);
    }
}

bool bd_flags_read(const bd_app_desc *desc, bd_options *options, int *status) {
    const char *program = desc->argc > 0 ? bd_os_file_name(desc->argv[0]) : "bindery";
    *options = (bd_options){.name = desc->name ? desc->name : program,
                            .width = desc->width ? desc->width : 800,
                            .height = desc->height ? desc->height : 600,
                            .fps = 60};
    bool help = false;
    const bd_flag standard[] = {
        {"--headless", NULL, "Open no window", .on = &options->headless},
        {"--size", "WxH", "The size of the window or picture", .take = take_size},
        {"--time", "SECONDS", "The time of the first frame (default 0)", .number = &options->time},
        {"--frames", "N", "Stop after N frames (default 1 when headless)", .take = take_frames},
        {"--fps", "N", "Frames a second (default 60 when headless, else the display's)", .take = take_fps},
        {"-o", "FILE", "Run headless into last.png, each_%04d.png, or an .mp4, .webm or .gif",
         .take = take_output},
        {"--help", NULL, "Show this", .on = &help},
        {"-h", .on = &help},
    };
    const flag_table table = {desc, standard, desc->flag_count + BD_COUNT(standard), options};
    bd_message why;
    if (!read_words(&table, &help, &why)) {
        fprintf(stderr, "%s: %s\nTry '%s --help'.\n", options->name, why.text, options->name);
        *status = 2;
        return false;
    }
    if (help)
        print_help(&table);
    if (options->headless && options->frames == 0)
        options->frames = 1;
    *status = 0;
    return !help;
}
