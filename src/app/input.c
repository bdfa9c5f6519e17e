#include "app/input.h"

#include "app/surface.h"

#include <string.h>

static_assert(BD_KEY_COUNT == GLFW_KEY_LAST + 1 && BD_KEY_END == GLFW_KEY_END && BD_KEY_F12 == GLFW_KEY_F12 &&
                  BD_KEY_RIGHT_SUPER == GLFW_KEY_RIGHT_SUPER && GLFW_MOUSE_BUTTON_LAST < GLFW_KEY_SPACE,
              "bd_key has GLFW's numbers, and the mouse's buttons fit below the first key");

static void on_button(GLFWwindow *window, int code, int action, int) {
    if (code < 0 || code >= BD_KEY_COUNT)
        return;
    bd_events *events = glfwGetWindowUserPointer(window);
    bd_button *button = &events->keys[code];
    button->down = action != GLFW_RELEASE;
    button->pressed |= action == GLFW_PRESS;
    button->released |= action == GLFW_RELEASE;
    button->repeated |= action != GLFW_RELEASE;
}

static void on_key(GLFWwindow *window, int key, int, int action, int modifiers) {
    on_button(window, key, action, modifiers);
}

static void on_character(GLFWwindow *window, unsigned code) {
    static const unsigned char leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    const unsigned tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    char bytes[4] = {(char)(leads[tail] | code >> 6 * tail)};
    for (unsigned i = 1; i <= tail; i++)
        bytes[i] = (char)(0x80 | (code >> 6 * (tail - i) & 0x3f));
    bd_events *events = glfwGetWindowUserPointer(window);
    bd_text_append(&events->text, bytes, tail + 1);
}

static void on_scroll(GLFWwindow *window, double x, double y) {
    bd_events *events = glfwGetWindowUserPointer(window);
    events->scroll[0] -= (float)x; // GLFW counts leftwards.
    events->scroll[1] += (float)y;
}

void bd_events_listen(bd_events *events, GLFWwindow *window) {
    glfwSetWindowUserPointer(window, events);
    glfwSetKeyCallback(window, on_key);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCharCallback(window, on_character);
    glfwSetScrollCallback(window, on_scroll);
}

// GLFW gives the cursor in the window's units, which on macOS and Wayland are not pixels.
static void deliver_mouse(GLFWwindow *window, bd_input *input) {
    const uint32_t pixels[2] = {input->width, input->height};
    int units[2];
    double cursor[2];
    glfwGetWindowSize(window, &units[0], &units[1]);
    glfwGetCursorPos(window, &cursor[0], &cursor[1]);
    for (int axis = 0; axis < 2; axis++) {
        const float position = units[axis] > 0 ? (float)(cursor[axis] * pixels[axis] / units[axis]) : 0;
        input->mouse_delta[axis] = input->frame > 0 ? position - input->mouse[axis] : 0;
        input->mouse[axis] = position;
    }
}

void bd_events_deliver(bd_events *events, GLFWwindow *window, bd_input *input) {
    deliver_mouse(window, input);
    glfwGetWindowContentScale(window, &input->pixel_ratio, NULL);

    memcpy(input->keys, events->keys, sizeof input->keys);
    for (size_t key = 0; key < BD_KEY_COUNT; key++)
        events->keys[key] = (bd_button){.down = events->keys[key].down};
    memcpy(input->scroll, events->scroll, sizeof input->scroll);
    memset(events->scroll, 0, sizeof events->scroll);

    // Two buffers take turns, so that the text stays put even if `draw` polls for events.
    const bd_text typed = events->text;
    events->text = events->delivered_text;
    events->text.size = 0;
    events->delivered_text = typed;
    input->text = typed.size > 0 ? typed.data : "";
}

void bd_events_free(bd_events *events) {
    bd_text_free(&events->text);
    bd_text_free(&events->delivered_text);
}
