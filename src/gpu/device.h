// A bd_gpu: the state that all parts of the GPU layer share, and its open frame.
#ifndef BD_GPU_DEVICE_H
#define BD_GPU_DEVICE_H

#include "gpu/exposed.h"
#include "gpu/native.h"
#include "gpu/pass.h"
#include "gpu/report.h"
#include "gpu/stream.h"
#include "gpu/upload.h"

// Frames are taken in turn from a ring, so that a pointer kept from an earlier one is seen to be stale.
enum { BD_FRAME_RING = 256 };

struct bd_frame {
    bd_gpu *gpu;
    bool retired; // Someone still holds it, so it is not given out again.
};

struct bd_gpu {
    bd_recorder recorder; // First, so that a pass leads to its bd_gpu.
    bd_pass_state pass;

    WGPUDevice device;
    WGPUQueue queue;
    WGPUInstance instance;
    WGPULimits limits;
    uint32_t immediate_limit;
    bool has_multi_draw, filters_float32, helpers_read_zeros;
    bool lost, out_of_device_memory;
    WGPUTextureFormat target_format;
    bd_batching batching;
    bd_allocator allocator;
    uint64_t serial;

    bd_frame *frame; // NULL between frames.
    uint64_t frame_number, submission;
    uint32_t passes_begun; // In this frame.
    bool had_one_pass;     // In the last.
    uint64_t tickets[BD_IN_FLIGHT];
    uint64_t ticket_at_once; // Of the last bd_submit_at_once.
    bd_texture target;
    uint32_t target_width, target_height;
    WGPUCommandEncoder encoder;
    WGPUCommandEncoder last_encoder; // Takes the commands once the device is lost, and is never finished.
    WGPUBindGroupLayout probe;       // From the last time that the device was asked whether it lives.
    bool users_encoder;
    bool uploaded;                    // bd_frame_upload has been called.
    bool spoiled;                     // Part of the recording is missing, so none of it is encoded.
    BD_ARRAY(bd_reference) readbacks; // Of this submission.

    bd_objects objects;
    bd_exposed exposed;
    bd_belt belt;
    bd_stream stream;
    bd_uploads uploads;
    bd_table lanes, layouts, pipeline_layouts;
    bd_cache cache;
    BD_ARRAY(bd_mip_pipeline) mip_pipelines;
    BD_ARRAY(struct bd_shader_object *) generated_shaders;

    bd_stats stats, last_stats;
    bd_reporter reporter;
    bd_frame frames[BD_FRAME_RING];
    size_t next_frame;
};

// A number that this bd_gpu has not used yet, and that others are unlikely to.
static inline uint64_t bd_next_serial(bd_gpu *gpu) {
    return ++gpu->serial;
}

// The frame's bd_gpu if the frame takes calls, else NULL after an error. The second also needs no pass to be
// open.
bd_gpu *bd_frame_enter(bd_frame *frame, const char *call);
bd_gpu *bd_frame_enter_between_passes(bd_frame *frame, const char *call);

// The encoder, with all writes recorded so far in it. No pass may be encoding.
WGPUCommandEncoder bd_frame_encoder(bd_gpu *gpu);

// Reports that memory ran out while recording, and drops the submission.
void bd_frame_spoil(bd_gpu *gpu);

// Asks the device whether it is lost, and reports it if so. wgpu-native frees all mapped memory when a lost
// device is polled, and aborts when asked for that memory, so this comes before either.
bool bd_device_lives(bd_gpu *gpu);

// As bd_native_pace, unless the device is lost.
void bd_device_pace(bd_gpu *gpu, uint64_t ticket);

WGPUCommandEncoder bd_encoder_create(bd_gpu *gpu);

// Finishes, submits and releases an encoder that is not the frame's.
bool bd_submit_at_once(bd_gpu *gpu, WGPUCommandEncoder encoder);

// Ends an open frame without submitting it.
void bd_frame_abandon(bd_gpu *gpu);

#endif
