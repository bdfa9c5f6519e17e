#include "app/video.h"

#include "base/memory.h"

#include <errno.h>
#include <string.h>

enum { MOST_SETTINGS = 20 };

struct bd_video_format {
    const char *name; // The extension, and ffmpeg's name for the container.
    double most_fps;  // Past this, players show it too slowly. 0 means no limit.
    const char *settings[MOST_SETTINGS];
};

// Every player takes 4:2:0, and shows the right colours only if the matrix is named.
#define PLAYABLE_COLORS \
    "-pix_fmt", "yuv420p", "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"

// clang-format off
static const bd_video_format formats[] = {
    // H.264 needs an even size.
    {"mp4", 0, {"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709", PLAYABLE_COLORS,
                "-crf", "18", "-movflags", "+faststart"}},
    {"webm", 0, {"-vf", "scale=out_color_matrix=bt709", PLAYABLE_COLORS,
                 "-crf", "24", "-b:v", "0", "-cpu-used", "4", "-row-mt", "1"}},
    // One palette for the whole film would hold every frame in memory.
    {"gif", 50, {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1"}},
};
// clang-format on

const bd_video_format *bd_video_format_find(const char *extension) {
    for (size_t i = 0; i < BD_COUNT(formats); i++)
        if (strcmp(formats[i].name, extension) == 0)
            return &formats[i];
    return NULL;
}

int bd_video_start(bd_child *ffmpeg, const bd_video_format *format, const bd_options *options,
                   const char *path) {
    char size[32], rate[64];
    snprintf(size, sizeof size, "%ux%u", options->width, options->height);
    snprintf(rate, sizeof rate, "%.0f/1000", options->fps * 1000);
    bd_text file = {0};
    bd_text_format(&file, "file:%s", path); // So that no name is taken for a flag or a protocol.

    // clang-format off
    const char *arguments[MOST_SETTINGS + 20] = {
        "ffmpeg", "-loglevel", "error", "-y",
        "-f", "rawvideo", "-pixel_format", "rgb0", "-video_size", size, "-framerate", rate, "-i", "pipe:0",
        "-f", format->name};
    // clang-format on
    size_t count = 0;
    while (arguments[count])
        count++;
    for (const char *const *setting = format->settings; *setting; setting++)
        arguments[count++] = *setting;
    arguments[count] = file.data;
    const int error = file.failed ? ENOMEM : bd_os_child_start(ffmpeg, arguments);
    bd_text_free(&file);

    if (!error && format->most_fps > 0 && options->fps > format->most_fps)
        fprintf(stderr, "%s: a .%s plays too slowly above %g frames a second; consider --fps %g\n",
                options->name, format->name, format->most_fps, format->most_fps);
    return error;
}
