// bindery view
#include "cli/view_staging.h"
#include "cli/view_watch.h"

#include <stdio.h>
#include <string.h>

static const char usage[] =
    "Runs a shader, and again whenever it is saved. Uniforms named time, delta_time, frame, resolution\n"
    "and mouse are fed. PATH=VALUES lines on standard input act as --set does.\n"
    "Keys: Space pauses, R restarts, S saves a screenshot and Escape quits.\n\n"
    "  bindery view waves.wgsl --set look.tint=0.2,1,0.6 --set 'look.level=0.5+0.5*sin(t)'\n"
    "  bindery view waves.wgsl --size 1280x720 --frames 300 -o waves.mp4\n";

enum { LONGEST_LINE = 1 << 20, MOST_SCREENSHOTS = 10000 };

static const bd_allocator heap = {0};

typedef struct viewer {
    bd_app *app;
    bd_message title;
    bd_request request;
    bd_watch watch;
    bd_scene *first_scene; // Between `prepare` and `start`.
    bd_staging staging;

    bd_text typed; // The start of a line on standard input.
    bool input_ended;
    bool in_frame, frame_failed;

    double start_time;
    double time_lost; // To pauses and restarts.
    uint64_t frame;
    bool paused;
    bool changed; // A paused simulation runs one frame, in which no time passes, to show a change.
} viewer;

// Every failed load is told in full, but a fault in a frame would come again in each.
static void print_error(const bd_error *error, void *user) {
    viewer *self = user;
    if (self->in_frame && self->frame_failed && error->code != BD_ERROR_FILE &&
        error->code != BD_ERROR_DEVICE_LOST)
        return;
    self->frame_failed |= self->in_frame;
    if (strstr(error->message, ": error: "))
        fprintf(stderr, "%s\n", error->message);
    else
        bd_cli_fail(NULL, "%s", error->message);
}

// ---- Loading -----------------------------------------------------------------------------------

static bd_scene *read_scene(viewer *self, bool reloading) {
    if (bd_app_headless(self->app))
        return bd_scene_create(&self->request, reloading);
    bd_watch_shader(&self->watch, &self->request.shader);
    bd_scene *scene = bd_scene_create(&self->request, reloading);
    for (size_t i = 0; scene && i < scene->resource_count; i++)
        if (scene->resources[i].file)
            bd_watch_file(&self->watch, scene->resources[i].file);
    return scene;
}

// The simulation goes on if it can, and else starts from its first frame. A failure changes nothing.
static bool reload(viewer *self) {
    bd_scene *scene = read_scene(self, true);
    bd_staging next;
    if (!scene || !bd_staging_create(&next, self->staging.gpu, scene))
        return false;
    if (!bd_staging_inherit(&next, &self->staging))
        self->frame = 0;
    bd_staging_destroy(&self->staging);
    self->staging = next;
    self->changed = true;
    self->frame_failed = false;
    return true;
}

// ---- Standard input ----------------------------------------------------------------------------

// The line joins the options, so that it outlasts a reload, and replaces an earlier one of its path.
static void take_line(viewer *self, const char *line) {
    bd_request *request = &self->request;
    bd_message why;
    if (!bd_request_add(request, BD_OPTION_SET, line, &why)) {
        bd_cli_fail(NULL, "%s", why.text);
        return;
    }
    const size_t last = request->choices.count - 1;
    const bd_choice choice = request->choices.items[last];
    bd_scene *scene = self->staging.scene;
    const bool set = bd_scene_set(scene, choice.name, choice.value, &why) ||
                     bd_cli_fail(NULL, "%.100s: %s", choice.name, why.text);
    if (!set || (bd_scene_find_override(scene, choice.name) && !reload(self))) {
        bd_request_remove(request, last);
        return;
    }
    self->changed = true;
    for (size_t i = last; i-- > 0;)
        if (request->choices.items[i].kind == BD_OPTION_SET &&
            strcmp(request->choices.items[i].name, choice.name) == 0)
            bd_request_remove(request, i);
}

static void read_input(viewer *self) {
    bd_text *typed = &self->typed;
    for (size_t size = SIZE_MAX; !self->input_ended && typed->size != size && typed->size <= LONGEST_LINE;) {
        size = typed->size;
        self->input_ended = !bd_os_read_input(typed);
    }
    if (self->input_ended)
        bd_text_add(typed, "\n");
    if (typed->size == 0)
        return;
    char *line = typed->data, *const end = line + typed->size;
    for (char *stop; (stop = memchr(line, '\n', (size_t)(end - line))) != NULL; line = stop + 1) {
        *stop = '\0';
        if (line[strspn(line, " \t\r")])
            take_line(self, line);
    }
    typed->size = (size_t)(end - line);
    memmove(typed->data, line, typed->size + 1);
    if (typed->size > LONGEST_LINE)
        self->input_ended =
            !bd_cli_fail(NULL, "a line of standard input passes 1 MiB, so no more of it is read");
}

// ---- Frames ------------------------------------------------------------------------------------

// Into the current folder, under the shader's name and the first free number.
static void take_screenshot(const viewer *self) {
    const char *name = bd_os_file_name(self->request.shader.path), *dot = strrchr(name, '.');
    bd_message path;
    for (int number = 1; number < MOST_SCREENSHOTS; number++) {
        bd_explain(&path, "%.*s-%04d.png", (int)(dot ? (size_t)(dot - name) : strlen(name)), name, number);
        if (!bd_os_file_stamp(path.text).modified) {
            fprintf(stderr, "Saving %s\n", path.text);
            bd_app_screenshot(self->app, path.text);
            return;
        }
    }
    bd_cli_fail(path.text, "every screenshot up to this one exists; move some away");
}

static void restart_frames(viewer *self) {
    self->frame = 0;
    self->changed = true;
    if (!bd_staging_restart(&self->staging))
        bd_app_quit(self->app, BD_EXIT_FAILED);
}

static void take_keys(viewer *self, const bd_input *input) {
    if (input->keys[BD_KEY_SPACE].pressed) {
        self->paused = !self->paused;
        fputs(self->paused ? "Paused\n" : "Running\n", stderr);
    }
    if (self->paused)
        self->time_lost += input->delta_time;
    if (input->keys['R'].pressed) {
        self->time_lost = input->time - self->start_time;
        restart_frames(self);
    }
    if (input->keys['S'].pressed)
        take_screenshot(self);
    if (input->keys[BD_KEY_ESCAPE].pressed)
        bd_app_quit(self->app, BD_EXIT_FINE);
}

static void draw(bd_frame *frame, const bd_input *input, void *user) {
    viewer *self = user;
    self->in_frame = false;
    if (input->frame == 0)
        self->start_time = input->time;
    else if (input->resized && bd_staging_follows_target(&self->staging))
        restart_frames(self);
    if (bd_watch_changed(&self->watch))
        fprintf(stderr, reload(self) ? "Reloaded %s\n" : "Keeping the last good %s\n",
                self->request.shader.path);
    if (!self->input_ended)
        read_input(self);
    take_keys(self, input);

    const bool computing = !self->paused || self->changed;
    self->frame += computing;
    const bd_feeds feeds = {{
        [BD_FEED_TIME] = {input->time - self->time_lost},
        [BD_FEED_DELTA_TIME] = {self->paused ? 0 : input->delta_time},
        [BD_FEED_FRAME] = {(double)(self->frame - 1)},
        [BD_FEED_RESOLUTION] = {input->width, input->height, 1, 1},
        [BD_FEED_MOUSE] = {input->mouse[0], input->mouse[1], input->keys[BD_MOUSE_LEFT].down,
                           input->keys[BD_MOUSE_RIGHT].down},
    }};
    self->changed = false;
    self->in_frame = true;
    bd_staging_record(&self->staging, frame, &feeds, computing);
}

// ---- The command -------------------------------------------------------------------------------

static bool prepare(void *user) {
    viewer *self = user;
    bd_explain(&self->title, "%s - bindery view", bd_os_file_name(self->request.shader.path));
    self->first_scene = read_scene(self, false);
    self->changed = true;
    return self->first_scene != NULL;
}

static bool start(bd_gpu *gpu, void *user) {
    viewer *self = user;
    const bd_device *device = bd_app_device(self->app);
    if (device->software && !bd_app_headless(self->app))
        fprintf(stderr, "bindery: drawing on the CPU, with %s\n", device->name);
    bd_scene *scene = self->first_scene;
    self->first_scene = NULL;
    return bd_staging_create(&self->staging, gpu, scene);
}

static void stop(bd_gpu *, void *user) {
    bd_staging_destroy(&((viewer *)user)->staging);
}

// The app layer reads the standard flags. It lists the others too, though they never reach it.
static int run(viewer *self, int argc, char *const *argv) {
    static const WGPUFeatureName features[] = {WGPUFeatureName_BGRA8UnormStorage,
                                               WGPUFeatureName_ClipDistances};
    bd_flag flags[3 + BD_OPTION_KINDS] = {
        {"FILE.wgsl", .text = &self->request.shader.path},
        {"-I", "DIR", .help = "Search DIR for #include files, after the including file's folder"},
        {"-D", "NAME[=VALUE]", .help = "Define NAME for #if, and give VALUE to the const of that name"}};
    for (size_t i = 0; i < BD_OPTION_KINDS; i++)
        flags[3 + i] =
            (bd_flag){bd_options_table[i].flag, bd_options_table[i].value, .help = bd_options_table[i].help};
    const bd_app_desc desc = {.title = self->title.text, // `prepare` fills it.
                              .name = "bindery view",
                              .usage = usage,
                              .prepare = prepare,
                              .start = start,
                              .draw = draw,
                              .stop = stop,
                              .user = self,
                              .app = &self->app,
                              .argc = argc,
                              .argv = argv,
                              .flags = flags,
                              .flag_count = BD_COUNT(flags),
                              .device = {.optional_features = features,
                                         .optional_feature_count = BD_COUNT(features),
                                         .best_limits = true,
                                         .on_error = print_error,
                                         .user = self}};
    return bd_app_run(&desc);
}

int bd_command_view(int argc, char **argv) {
    bd_arguments arguments = {.argc = argc, .argv = argv};
    viewer self = {0};
    BD_ARRAY(char *) others = {0};
    bd_arguments_stored(&arguments, BD_ARRAY_PUSH(&heap, others, argv[0]));
    for (bool options_ended = false; bd_arguments_left(&arguments);) {
        char *word = argv[arguments.read + 1];
        options_ended |= strcmp(word, "--") == 0;
        if (!options_ended && word[0] == '-' && (word[1] == 'I' || word[1] == 'D')) {
            bd_arguments_common(&arguments, usage);
        } else if (options_ended || !bd_request_read(&self.request, &arguments)) {
            arguments.read++;
            bd_arguments_stored(&arguments, BD_ARRAY_PUSH(&heap, others, word));
        }
    }
    self.request.shader = bd_arguments_module(&arguments, NULL);
    const int status = arguments.stopped ? arguments.status : run(&self, (int)others.count, others.items);

    bd_scene_destroy(self.first_scene);
    bd_text_free(&self.typed);
    bd_watch_free(&self.watch);
    bd_request_free(&self.request);
    BD_ARRAY_FREE(&heap, others);
    bd_arguments_finish(&arguments, true);
    return status;
}
