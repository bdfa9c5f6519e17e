#include "support/support.h"

#include <stdlib.h>
#include <string.h>
#include <xcb/xcb.h>

static xcb_connection_t *connection;

void bd_test_need_display(void) {
    bd_test_need("Xvfb");
    bd_test_need("xdotool");
    if (connection)
        return;
    // Xvfb picks a free number, and prints it when it is ready.
    bd_test_process *server = bd_test_start(
        &(bd_test_command){.arguments = BD_LIST("Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24",
                                                "-nolisten", "tcp", "-noreset")});
    for (int tries = 0; !strchr(bd_test_output(server), '\n');)
        bd_test_retry(&tries, "Xvfb");
    setenv("DISPLAY", bd_test_format(":%ld", strtol(bd_test_output(server), NULL, 10)), 1);
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("XDG_SESSION_TYPE");
    connection = xcb_connect(NULL, NULL);
    assert_int_equal(xcb_connection_has_error(connection), 0);
}

const char *bd_test_find_window(const char *title) {
    for (int tries = 0;; bd_test_retry(&tries, title)) {
        const bd_test_outcome found = BD_RUN("xdotool", "search", "--onlyvisible", "--name", title);
        if (found.status == 0)
            return bd_test_format("%.*s", (int)strcspn(found.out, "\n"), found.out);
    }
}

static xcb_window_t number_of(const char *window) {
    return (xcb_window_t)strtoul(window, NULL, 10);
}

bd_test_image bd_test_capture_window(const char *window) {
    xcb_get_geometry_reply_t *size =
        xcb_get_geometry_reply(connection, xcb_get_geometry(connection, number_of(window)), NULL);
    if (!size) {
        fail_msg("window %s is gone", window);
        return (bd_test_image){0};
    }
    const size_t count = (size_t)size->width * size->height;
    const bd_test_image image = {size->width, size->height, bd_test_allocate(count * 4)};
    xcb_get_image_reply_t *reply =
        xcb_get_image_reply(connection,
                            xcb_get_image(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, number_of(window), 0, 0,
                                          size->width, size->height, ~0U),
                            NULL);
    free(size);
    assert_non_null(reply);
    const uint8_t *from = xcb_get_image_data(reply);
    for (size_t i = 0; i < count; i++, from += 4)
        memcpy(image.pixels + i * 4, (uint8_t[]){from[2], from[1], from[0], 255}, 4);
    free(reply);
    return image;
}

static xcb_atom_t atom(const char *name) {
    xcb_intern_atom_reply_t *reply =
        xcb_intern_atom_reply(connection, xcb_intern_atom(connection, 0, (uint16_t)strlen(name), name), NULL);
    const xcb_atom_t found = reply ? reply->atom : XCB_ATOM_NONE;
    free(reply);
    return found;
}

void bd_test_close_window(const char *window) {
    const xcb_client_message_event_t event = {.response_type = XCB_CLIENT_MESSAGE,
                                              .format = 32,
                                              .window = number_of(window),
                                              .type = atom("WM_PROTOCOLS"),
                                              .data.data32 = {atom("WM_DELETE_WINDOW")}};
    xcb_send_event(connection, 0, event.window, XCB_EVENT_MASK_NO_EVENT, (const char *)&event);
    xcb_flush(connection);
}
