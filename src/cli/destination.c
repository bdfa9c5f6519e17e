#include "cli/destination.h"

#include "cli/cli.h"
#include "codegen/codegen.h"

#include <errno.h>
#include <string.h>

static bool is_standard(const bd_cli_output *output) {
    return strcmp(output->path, "-") == 0;
}

static bool send(bd_text *text) {
    bd_cli_output *output = (bd_cli_output *)text;
    if (is_standard(output)) {
        fwrite(text->data, 1, text->size, stdout); // main reports a failure, once it has flushed.
        return true;
    }
    if (!output->file && (output->error = bd_draft_begin(&output->draft, output->path)) != 0)
        return false;
    if ((!output->file && !(output->file = fopen(output->draft.path.data, "ab"))) ||
        fwrite(text->data, 1, text->size, output->file) != text->size)
        output->error = errno;
    return !output->error;
}

bd_cli_output bd_cli_output_create(const char *path) {
    bd_cli_output output = {.text = bd_output_create(), .path = path};
    output.text.sink = send;
    return output;
}

// Whether the destination holds what has gone into the draft, and then the rest of the text.
static bool is_unchanged(const bd_cli_output *output) {
    // The size comes first, because reading a pipe or a terminal would wait.
    const bd_text *text = &output->text;
    const bd_file_stamp stamp = bd_os_file_stamp(output->path);
    if (!stamp.modified || stamp.size != bd_text_length(text) ||
        output->draft.kind == BD_DESTINATION_STREAM || (output->file && fflush(output->file) != 0))
        return false;
    FILE *old = fopen(output->path, "rb"),
         *draft = output->file ? fopen(output->draft.path.data, "rb") : NULL;
    bool same = old && (draft || text->drained == 0);
    char was[16 << 10], now[sizeof was];
    for (size_t at = 0, size; same && at < bd_text_length(text); at += size) {
        const bool drained = at < text->drained;
        size = BD_MIN(sizeof was, (drained ? text->drained : bd_text_length(text)) - at);
        same = fread(was, 1, size, old) == size && (!drained || fread(now, 1, size, draft) == size) &&
               memcmp(was, drained ? now : text->data + (at - text->drained), size) == 0;
    }
    if (old)
        fclose(old);
    if (draft)
        fclose(draft);
    return same;
}

// A failure, even of a write that only seemed to succeed, is left in `error`.
static void replace(bd_cli_output *output) {
    if (!send(&output->text))
        return;
    const bool had_fault = ferror(output->file);
    output->error = fclose(output->file) != 0 ? errno : had_fault ? EIO : bd_draft_commit(&output->draft);
    output->file = NULL;
}

bool bd_cli_output_commit(bd_cli_output *output, const char *source) {
    if (!output->error && (output->text.failed || bd_text_length(&output->text) >= BD_OUTPUT_LIMIT))
        return bd_cli_fail(source,
                           "the output would pass the limit of %d MiB, or memory ran out; split the shader, "
                           "shorten its names or give it fewer constants",
                           BD_OUTPUT_LIMIT >> 20);
    if (is_standard(output))
        return send(&output->text);
    if (!output->error && !is_unchanged(output))
        replace(output);
    return !output->error || bd_cli_fail(output->path, "cannot write this file: %s", strerror(output->error));
}

void bd_cli_output_free(bd_cli_output *output) {
    if (output->file)
        fclose(output->file);
    bd_draft_discard(&output->draft);
    bd_text_free(&output->text);
}
