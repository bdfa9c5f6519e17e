// Turning a window's events into a bd_input.
#ifndef BD_APP_INPUT_H
#define BD_APP_INPUT_H

#include "base/text.h"

#include <bindery/app.h>

// What has happened since the last frame.
typedef struct bd_events {
    bd_button keys[BD_KEY_COUNT];
    float scroll[2];
    bd_text text;
    bd_text delivered_text;
} bd_events;

void bd_events_listen(bd_events *events, struct GLFWwindow *window);

// Moves the events into `input`, whose size and frame number are set already.
void bd_events_deliver(bd_events *events, struct GLFWwindow *window, bd_input *input);
void bd_events_free(bd_events *events);

#endif
