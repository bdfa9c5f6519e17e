// The dice, the frames, and the choice of what to call next.
#include "safety/chaos.h"

#include "base/hash.h"
#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- Arguments ---------------------------------------------------------------------------------

uint32_t below(chaos_world *world, size_t limit) {
    return (uint32_t)((bd_hash_mix(bd_hash_mix(0, ++world->random), 1) >> 16) % limit);
}

bool one_in(chaos_world *world, unsigned odds) {
    return below(world, odds) == 0;
}

chaos_place between(chaos_world *world, chaos_place first, chaos_place last) {
    return first + below(world, last - first + 1);
}

bool is_wild(chaos_world *world) {
    return one_in(world, 50);
}

// Those that a device could accept are small, so that no call is slow.
uint64_t some_size(chaos_world *world, uint64_t usual) {
    return is_wild(world)
               ? ONE_OF(0, 1, 2, 3, 4, 6, 255, 256, 257, 65540, usual - 1, usual + 1, usual + 4, 1U << 31,
                        UINT32_MAX, UINT64_C(1) << 32, UINT64_MAX / 2 + 1, UINT64_MAX - 255, UINT64_MAX)
               : usual;
}

uint32_t some_number(chaos_world *world, uint32_t usual) {
    return (uint32_t)some_size(world, usual);
}

uint32_t some_enum(chaos_world *world, uint32_t usual) {
    return is_wild(world) ? (uint32_t)ONE_OF(below(world, 4), below(world, 10), below(world, 48),
                                             below(world, 100), 0x30001, INT32_MAX, UINT32_MAX)
                          : usual;
}

float some_real(chaos_world *world, float usual) {
    const float wild[] = {0, -1, 0.5F, 2, 1e4F, 1e30F, -INFINITY, INFINITY, NAN};
    return is_wild(world) ? wild[below(world, BD_COUNT(wild))] : usual;
}

uint64_t some_id(chaos_world *world, chaos_place place) {
    // The GPU could write any count to a buffer that draws take their arguments from, and then never finish.
    const chaos_place other = between(world, 0, PLACE_COUNT - 1);
    const uint64_t neighbour = place == ARGUMENTS && other <= IMPORTED_BUFFER ? 0 : world->ids[other];
    return is_wild(world) ? ONE_OF(0, world->stale[place], world->ids[place] ^ UINT64_C(1) << 63, UINT64_MAX,
                                   neighbour, neighbour, neighbour)
                          : world->ids[place];
}

const char *some_name(chaos_world *world, const char *usual) {
    const char *const wild[] = {NULL,
                                "",
                                "%s%n",
                                "\xff\xc0(",
                                "caf\xc3",
                                "scene",
                                "ééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééé"};
    return is_wild(world) ? wild[below(world, BD_COUNT(wild))] : usual;
}

const void *some_data(chaos_world *world) {
    return one_in(world, 500) ? NULL : world->data + below(world, 64);
}

const bd_slot *some_slot(chaos_world *world, chaos_variable variable) {
    static const bd_slot EMPTY;
    if (!is_wild(world))
        return &world->slots[variable];
    return one_in(world, 8) ? NULL : one_in(world, 8) ? &EMPTY : &world->slots[below(world, VARIABLE_COUNT)];
}

bd_range some_range(chaos_world *world, chaos_place place) {
    return (bd_range){HANDLE(bd_buffer, place), some_size(world, ONE_OF(0, 0, 256)),
                      some_size(world, ONE_OF(0, 0, 256))};
}

bd_region some_region(chaos_world *world) {
    const uint32_t corner = one_in(world, 3) ? below(world, 4) : 0;
    return (bd_region){.texture = HANDLE(bd_texture, between(world, COLOR, OTHER_VIEW)),
                       .mip = some_number(world, one_in(world, 5)),
                       .x = some_number(world, corner),
                       .y = some_number(world, corner),
                       .layer = some_number(world, one_in(world, 5)),
                       .width = some_number(world, corner),
                       .height = some_number(world, corner),
                       .layers = some_number(world, one_in(world, 2))};
}

// ---- Errors ------------------------------------------------------------------------------------

static void note_unexplained(chaos_world *world, const char *message, size_t size) {
    if (!world->excused && !world->lost && !world->unexplained[0])
        snprintf(world->unexplained, sizeof world->unexplained, "at call %llu: %.*s",
                 (unsigned long long)world->calls, (int)size, message);
}

static void note_error(const bd_error *error, void *user) {
    // WebGPU refuses these at the faulty call, and any other too late.
    static const char *const PROMPT[] = {"WebGPU refused pipeline", "WebGPU refused texture",
                                         "WebGPU refused sampler", "WebGPU refused a bind group layout"};
    chaos_world *world = user;
    bool late = strncmp(error->message, "WebGPU refused", 14) == 0;
    for (size_t i = 0; i < BD_COUNT(PROMPT); i++)
        late &= strncmp(error->message, PROMPT[i], strlen(PROMPT[i])) != 0;
    if (late)
        note_unexplained(world, error->message, strlen(error->message));
    world->errors[error->code]++;
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    chaos_world *world = user;
    if (new_size > 0 && world->allocation_odds && one_in(world, world->allocation_odds))
        return NULL;
    world->bytes_held += new_size - old_size;
    return new_size > 0 ? realloc(block, new_size) : (free(block), NULL);
}

// ---- Frames ------------------------------------------------------------------------------------

static void begin_frame(chaos_world *world) {
    WGPUCommandEncoder encoder = !world->frame && one_in(world, 8) && !world->lost
                                     ? wgpuDeviceCreateCommandEncoder(world->device, NULL)
                                     : NULL;
    const bd_frame_desc desc = {
        HANDLE(bd_texture, one_in(world, 20) ? between(world, COLOR, OTHER_VIEW) : COLOR), encoder};
    bd_frame *frame = CALL(bd_frame_begin(world->gpu, !encoder && is_wild(world) ? NULL : &desc));
    if (frame) {
        world->frame = frame;
        world->encoder = encoder;
    } else if (encoder) {
        wgpuCommandEncoderRelease(encoder);
    }
}

static void note_scope(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message,
                       void *world, void *valid) {
    *(bool *)valid = status == WGPUPopErrorScopeStatus_Success && type == WGPUErrorType_NoError;
    if (!*(bool *)valid)
        note_unexplained(world, message.data, message.length);
}

static bool submit_own_encoder(chaos_world *world) {
    bool valid = false;
    if (is_wild(world) || !CALL(bd_frame_upload(world->frame)))
        return false;
    if (one_in(world, 4))
        chaos_use_resources(world);
    wgpuDevicePushErrorScope(world->device, WGPUErrorFilter_Validation);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(world->encoder, NULL);
    wgpuDevicePopErrorScope(world->device,
                            (WGPUPopErrorScopeCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                            .callback = note_scope,
                                                            .userdata1 = world,
                                                            .userdata2 = &valid});
    if (valid)
        wgpuQueueSubmit(bd_gpu_queue(world->gpu), 1, &commands);
    wgpuCommandBufferRelease(commands);
    return valid;
}

static void end_frame(chaos_world *world) {
    if (world->in_pass && (world->adopted || !one_in(world, 8)))
        chaos_end_pass(world);
    const bool submitted = !world->encoder || submit_own_encoder(world);
    if (CALL(bd_frame_end(world->frame)) && submitted) {
        const bd_stats stats = CALL(bd_gpu_stats(world->gpu));
        world->draws += stats.draws_issued;
        world->batched += stats.draws_batched;
        world->dispatches += world->frame_dispatches;
    }
    if (world->encoder)
        wgpuCommandEncoderRelease(world->encoder);
    world->old_frame = world->frame;
    world->frame = NULL;
    world->encoder = NULL;
    world->excused = world->in_pass = false;
    world->frame_dispatches = 0;

    // Bindery cannot know that an encoder was never submitted, and that its queries are unwritten.
    for (chaos_place place = OCCLUSION; !submitted && place <= TIMESTAMPS; place++)
        chaos_destroy(world, place);
}

static void use_gpu(chaos_world *world) {
    switch (below(world, 8)) {
    case 0: CALL(bd_gpu_wait(world->gpu)); break;
    case 1:
        CALL(bd_gpu_set_batching(world->gpu, some_enum(world, (uint32_t)ONE_OF(0, 0, 0, 0, 0, 1, 2))));
        break;
    case 2: CALL(bd_gpu_report(world->gpu, BD_ERROR_FILE, some_name(world, "mine"))); break;
    case 3: CALL(bd_frame_upload(world->encoder ? world->old_frame : world->frame)); break;
    case 4: CALL(bd_frame_end(world->old_frame == world->frame ? NULL : world->old_frame)); break;
    case 5: begin_frame(world); break;
    case 6: CALL(bd_frame_target(world->frame)), CALL(bd_frame_raw(world->frame)); break;
    default: CALL(bd_frame_flush(world->frame));
    }
}

// Compiling is slow, so a pipeline or shader is seldom replaced.
static void replace_object(chaos_world *world) {
    const chaos_place place = between(world, 0, PLACE_COUNT - 1);
    if (((place >= PLAIN && place <= COMPUTE) || place == SHADER) && !one_in(world, 25))
        return;
    if (one_in(world, 3))
        chaos_destroy(world, place);
    else
        chaos_make(world, place);
}

static void make_missing(chaos_world *world) {
    if (!world->ids[SHADER])
        chaos_make(world, SHADER);
    for (chaos_place place = 0; place < READBACK; place++)
        if (!world->ids[place])
            chaos_make(world, place);
}

static void take_step(chaos_world *world) {
    const uint32_t roll = below(world, 100);
    if (roll < 10) {
        replace_object(world);
    } else if (roll < (world->in_pass ? 20 : 55)) {
        chaos_use_resources(world);
    } else if (one_in(world, 25)) {
        (one_in(world, 2) ? use_gpu : chaos_use_shader)(world);
    } else if (!world->frame && (world->lost ? is_wild(world) : !is_wild(world))) {
        make_missing(world);
        begin_frame(world);
    } else if (world->frame && one_in(world, world->in_pass ? 100 : 3)) {
        end_frame(world);
    } else if (world->in_pass == is_wild(world)) {
        chaos_begin_pass(world);
    } else {
        (roll < 30 ? chaos_end_pass : roll < 70 ? chaos_use_pass : chaos_draw)(world);
    }
}

void chaos_run(chaos_world *world, uint64_t calls) {
    for (calls += world->calls; world->calls < calls && !world->unexplained[0];)
        take_step(world);
}

static WGPUBindGroup create_raw_group(WGPUDevice device) {
    WGPUBindGroupLayout layout = wgpuDeviceCreateBindGroupLayout(
        device, &(WGPUBindGroupLayoutDescriptor){.entryCount = 1, .entries = &CHAOS_SUPPLIED_ENTRY});
    const WGPUBindGroupEntry entry = {
        .buffer = wgpuDeviceCreateBuffer(
            device, &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_Uniform, .size = 512}),
        .size = 64};
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        device, &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 1, .entries = &entry});
    wgpuBufferRelease(entry.buffer);
    wgpuBindGroupLayoutRelease(layout);
    return group;
}

void chaos_open(chaos_world *world, WGPUDevice device, uint64_t seed) {
    *world = (chaos_world){.random = seed << 32, .device = device, .data = malloc(CHAOS_DATA_SIZE + 256)};
    for (size_t i = 0; i < CHAOS_DATA_SIZE / 4 + 64; i++)
        world->data[i] = (uint32_t)(i * 7 / 3 % 4);
    world->raw_group = create_raw_group(device);
    world->gpu = bd_gpu_create(&(bd_gpu_desc){
        .device = device, .on_error = note_error, .user = world, .allocator = {resize, world}});
    assert_non_null(world->gpu);
    world->pass = world->old_pass = bd_pass_begin(NULL, NULL);
}

// Whatever is open stays so.
void chaos_close(chaos_world *world) {
    world->excused |= world->adopted != NULL;
    bd_gpu_destroy(world->gpu);
    if (world->adopted)
        wgpuRenderPassEncoderRelease(world->adopted);
    if (world->encoder)
        wgpuCommandEncoderRelease(world->encoder);
    wgpuBindGroupRelease(world->raw_group);
    free(world->data);
    assert_string_equal(world->unexplained, "");
    assert_int_equal(world->bytes_held, 0);
}
