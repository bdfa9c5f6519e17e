#include "app/output.h"

#include "app/device.h"
#include "app/picture.h"
#include "app/video.h"
#include "base/file.h"
#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// One frame being encoded.
typedef struct encoding {
    bd_thread *thread;
    bd_picture picture;
    bd_text path;
    FILE *video;
    int error;
} encoding;

typedef struct capture {
    bd_readback readback;
    uint64_t number;
} capture;

struct bd_output {
    const bd_options *options;
    const bd_device_desc *errors;
    const char *pattern; // Where "%04d" stands in the path, or NULL.
    bd_child ffmpeg;
    bd_draft video;

    capture newest, previous;
    encoding encodings[4]; // PNG files are compressed side by side; a video's frames go in turn.
    size_t started;
};

// ---- Names -------------------------------------------------------------------------------------

typedef struct extension {
    char text[8];
} extension;

// In lower case, and cut short if it is longer than any that is known.
static extension extension_of(const char *path) {
    extension found = {0};
    const char *dot = strrchr(bd_os_file_name(path), '.');
    for (size_t i = 0; dot && dot[i + 1] && i < sizeof found.text - 1; i++)
        found.text[i] = (char)tolower((unsigned char)dot[i + 1]);
    return found;
}

bool bd_output_check_name(const char *path, bd_message *why) {
    const extension found = extension_of(path);
    return (*path && (!*found.text || strcmp(found.text, "png") == 0 || bd_video_format_find(found.text))) ||
           bd_explain(why, "expected a name that ends in .png, .mp4, .webm or .gif");
}

// "%d", with a width of up to three digits. Any other percent sign is part of the name.
static const char *find_pattern(const char *path) {
    for (const char *at = strchr(bd_os_file_name(path), '%'); at; at = strchr(at + 1, '%')) {
        const size_t digits = strspn(at + 1, "0123456789");
        if (digits <= 3 && at[1 + digits] == 'd')
            return at;
    }
    return NULL;
}

static void name_frame(const bd_output *output, uint64_t number, bd_text *name) {
    const char *path = output->options->output;
    name->size = 0;
    if (!output->pattern) {
        bd_text_add(name, path);
        return;
    }
    char *end;
    const int width = (int)strtol(output->pattern + 1, &end, 10);
    bd_text_format(name, "%.*s%0*" PRIu64 "%s", (int)(output->pattern - path), path, width, number, end + 1);
}

// ---- Encoding ----------------------------------------------------------------------------------

static bool refuse(const bd_output *output, const char *path, int error) {
    return bd_device_fail(output->errors, BD_ERROR_FILE, "cannot write '%s': %s", path, strerror(error));
}

static bool blame_ffmpeg(const bd_output *output) {
    return bd_device_fail(output->errors, BD_ERROR_FILE, "cannot write '%s': ffmpeg failed",
                          output->options->output);
}

static void encode(void *user) {
    encoding *job = user;
    const size_t size = bd_picture_size(&job->picture);
    if (job->video)
        job->error = fwrite(job->picture.pixels, 1, size, job->video) == size ? 0 : EPIPE;
    else
        job->error = bd_picture_write(&job->picture, job->path.data);
}

static bool await(const bd_output *output, encoding *job) {
    bd_os_thread_join(job->thread);
    job->thread = NULL;
    return !job->error || (job->video ? blame_ffmpeg(output) : refuse(output, job->path.data, job->error));
}

static bool may_write(const bd_output *output, const bd_gpu *gpu, const char *path) {
    return bd_gpu_error_count(gpu) == 0 || !bd_os_file_stamp(path).modified ||
           bd_device_fail(output->errors, BD_ERROR_FILE, "'%s' stays as it was, because this run had errors",
                          path);
}

static bool start_encoding(bd_output *output, bd_gpu *gpu, capture *frame) {
    if (!frame->readback.id)
        return true;
    const size_t ring = BD_COUNT(output->encodings);
    encoding *job = &output->encodings[output->started % ring];
    if (!await(output, job))
        return false;
    const bd_options *options = output->options;
    job->picture = (bd_picture){job->picture.pixels, options->width, options->height, .opaque = true,
                                .hurry = output->pattern != NULL};
    if (!job->picture.pixels)
        job->picture.pixels = malloc(bd_picture_size(&job->picture));
    job->video = output->ffmpeg.input;
    name_frame(output, frame->number, &job->path);
    if (!job->picture.pixels || job->path.failed)
        return refuse(output, options->output, ENOMEM);

    const bd_readback readback = frame->readback;
    *frame = (capture){0};
    if (!bd_readback_take(gpu, readback, job->picture.pixels, bd_picture_size(&job->picture)))
        return false;
    if (job->video ? !await(output, &output->encodings[(output->started + ring - 1) % ring])
                   : !may_write(output, gpu, job->path.data))
        return false;
    output->started++;
    job->thread = bd_os_thread_start(encode, job);
    return job->thread || refuse(output, job->path.data, EAGAIN);
}

// ---- The run -----------------------------------------------------------------------------------

static bool open_video(bd_output *output, const bd_video_format *format) {
    const char *path = output->options->output;
    int error = bd_draft_begin(&output->video, path);
    if (error)
        return refuse(output, path, error);
    error = bd_video_start(&output->ffmpeg, format, output->options, output->video.path.data);
    return !error ||
           bd_device_fail(output->errors, BD_ERROR_FILE,
                          "cannot write '%s', because ffmpeg does not start: %s; install ffmpeg, or "
                          "write PNG files with -o frame_%%04d.png",
                          path, strerror(error));
}

static bool open_pictures(bd_output *output) {
    output->pattern = find_pattern(output->options->output);
    bd_text *first = &output->encodings[0].path;
    name_frame(output, 0, first);
    bd_draft trial = {0};
    const int error = first->failed ? ENOMEM : bd_draft_begin(&trial, first->data);
    bd_draft_discard(&trial);
    return !error || refuse(output, output->options->output, error);
}

bd_output *bd_output_open(const bd_options *options, const bd_device_desc *errors) {
    const bd_output blank = {.options = options, .errors = errors};
    bd_output *output = malloc(sizeof *output);
    if (!output) {
        refuse(&blank, options->output, ENOMEM);
        return NULL;
    }
    *output = blank;
    const extension found = extension_of(options->output);
    const bd_video_format *format = bd_video_format_find(found.text);
    if (format ? open_video(output, format) : open_pictures(output))
        return output;
    bd_output_close(output);
    return NULL;
}

bool bd_output_capture(bd_output *output, bd_frame *frame, bd_texture target, uint64_t number, bool last) {
    if (!last && !output->pattern && !output->ffmpeg.input)
        return true;
    output->newest = (capture){bd_frame_read_texture(frame, &(bd_region){.texture = target}), number};
    return output->newest.readback.id != 0;
}

bool bd_output_advance(bd_output *output, bd_gpu *gpu) {
    const bool started = start_encoding(output, gpu, &output->previous);
    output->previous = output->newest;
    output->newest = (capture){0};
    return started;
}

bool bd_output_finish(bd_output *output, bd_gpu *gpu) {
    if (!bd_output_advance(output, gpu))
        return false;
    for (size_t i = 0; i < BD_COUNT(output->encodings); i++)
        if (!await(output, &output->encodings[i]))
            return false;
    if (!output->ffmpeg.input)
        return true;
    const char *path = output->options->output;
    if (!bd_os_child_finish(&output->ffmpeg, false))
        return blame_ffmpeg(output);
    if (!may_write(output, gpu, path))
        return false;
    const int error = bd_draft_commit(&output->video);
    return !error || refuse(output, path, error);
}

void bd_output_close(bd_output *output) {
    if (!output)
        return;
    for (size_t i = 0; i < BD_COUNT(output->encodings); i++) {
        bd_os_thread_join(output->encodings[i].thread);
        free(output->encodings[i].picture.pixels);
        bd_text_free(&output->encodings[i].path);
    }
    bd_os_child_finish(&output->ffmpeg, true);
    bd_draft_discard(&output->video);
    free(output);
}
