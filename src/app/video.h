// The ffmpeg program, fed with raw frames.
#ifndef BD_APP_VIDEO_H
#define BD_APP_VIDEO_H

#include "app/flags.h"
#include "base/os.h"

typedef struct bd_video_format bd_video_format;

// `extension` is in lower case, as "mp4". NULL if it is no video's.
const bd_video_format *bd_video_format_find(const char *extension);

// Starts an ffmpeg that reads RGBA frames and writes `path`. Returns 0, or an errno value.
int bd_video_start(bd_child *ffmpeg, const bd_video_format *format, const bd_options *options,
                   const char *path);

#endif
