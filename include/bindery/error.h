// The errors of the GPU and app layers. The manual's page of errors is made from this table.
#ifndef BINDERY_ERROR_H
#define BINDERY_ERROR_H

#include <bindery/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// X(code, what went wrong, the usual mend). New codes go at the end.
// clang-format off
#define BD_ERRORS(X) \
    X(OUT_OF_MEMORY, "The allocator or the device has no memory left.", "Destroy what is no longer needed, or ask for less.") \
    X(BAD_ARGUMENT, "A pointer is NULL, or a field holds a value that has no meaning.", "The message names the field and what it takes.") \
    X(STALE_HANDLE, "A handle is zero, was destroyed, or belongs to another `bd_gpu`.", "Check the handle that creation returned, and do not use it after destroying it.") \
    X(STALE_FRAME, "A frame was used after it ended.", "Use the frame that this turn of the loop began.") \
    X(STALE_PASS, "A pass was used after it ended.", "Begin a new pass in every frame.") \
    X(FRAME_OPEN, "A frame began while another was open.", "End the first frame, or record into it.") \
    X(PASS_OPEN, "A pass was still open where none may be.", "Call `bd_pass_end` first.") \
    X(WRONG_PASS, "The call does not fit this kind of pass, or came between `bd_pass_enter_raw` and `bd_pass_leave_raw`.", "Draw in render passes and dispatch in compute passes.") \
    X(UNBALANCED, "A label, a query, raw access or a frame's upload was begun and not ended, or the reverse.", "Pair each call with its partner.") \
    X(SHADER, "The shader does not compile, or would abort wgpu-native.", "Mend the line that the message names.") \
    X(ENTRY_POINT, "The entry point is missing, or there are several and none was named.", "Set `entry_point` to one that the message lists.") \
    X(UNKNOWN_NAME, "The shader has no variable, member, input or override of that name.", "The message suggests the nearest name.") \
    X(BAD_VALUE, "A value does not fit its type, or an override has none.", "Give one number in range for each scalar.") \
    X(INTERFACE_CHANGED, "New source for a live shader has another interface.", "Keep bindings and entry points as they were, or load a new shader.") \
    X(SLOT_CONFLICT, "Two stages declare different things in one slot.", "Move one variable, or share its declaration through an included file.") \
    X(LAYOUT_MISMATCH, "A layout that the user supplied lacks a binding, a stage or size that the shader needs.", "Mend the entry that the message names, or let Bindery derive the layout.") \
    X(VERTEX_LAYOUT, "The vertex layout does not feed the shader's inputs.", "Give every input a format of its kind, inside its buffer's stride.") \
    X(FEATURE, "The device lacks a feature.", "Ask for the feature when the device is made.") \
    X(LIMIT, "A size or count passes one of the device's limits.", "Use less, use a storage buffer in place of a uniform, or ask for a higher limit.") \
    X(USAGE, "A buffer or texture lacks a usage flag.", "Add the flag where it is created.") \
    X(TOO_SMALL, "A buffer, range or block of data is smaller than what reads it.", "Make it at least the size that the message gives.") \
    X(OUT_OF_RANGE, "An offset, region, count or index reaches past the end.", "Keep within the size that the message gives.") \
    X(MISALIGNED, "An offset or size is not a multiple of what WebGPU needs.", "Round it to the multiple that the message gives.") \
    X(MAPPED, "A buffer is mapped where it must not be, or the reverse.", "Call `bd_buffer_unmap` before using it.") \
    X(WRITE_IN_PASS, "A write cannot take effect in recording order, because the open pass uses the resource.", "Write before the pass, or stream the value with its setter.") \
    X(NO_PIPELINE, "A draw or dispatch came before any pipeline was set.", "Call `bd_pass_set_pipeline` first.") \
    X(NOT_SET, "A binding, vertex buffer or index buffer that the draw needs was not set in this pass.", "Call its setter before the draw.") \
    X(WRONG_RESOURCE, "A texture or sampler is not of the kind that the shader declares.", "Match the declaration, or list the variable as `unfiltered`.") \
    X(TARGET_MISMATCH, "A pass's targets do not match each other, the pipeline or the shader's outputs.", "Create the pipeline with the formats and sample count of the pass.") \
    X(HAZARD, "One pass or dispatch both writes a resource and uses it in another way.", "Use two resources, two mip levels or layers, or two passes.") \
    X(QUERY, "A query is used twice in a pass, is of the wrong type, or is resolved before it was written.", "Write each query once before resolving it.") \
    X(DEVICE_LOST, "The device is gone. Every later call does nothing.", "Destroy the `bd_gpu` and start again on a new device.") \
    X(WEBGPU, "WebGPU refused something that Bindery's own checks let pass.", "The message holds WebGPU's words.") \
    X(FILE, "A file cannot be read or written.", "The message names the path and the cause.") \
    X(NO_ADAPTER, "No GPU or software driver was found, or it refused the device.", "Install a Vulkan driver, or check `VK_DRIVER_FILES`.") \
    X(WINDOW, "No window or surface could be made.", "Run with a display, or pass `--headless`.")
// clang-format on

#define BD_ERROR_ENUMERATOR(code, fault, mend) BD_ERROR_##code,
typedef enum bd_error_code { BD_OK, BD_ERRORS(BD_ERROR_ENUMERATOR) } bd_error_code;
#undef BD_ERROR_ENUMERATOR

typedef struct bd_error {
    bd_error_code code;
    const char *message; // The names, the values and the mend. It lasts until the callback returns.
} bd_error;

// As `BD_ERROR_TOO_SMALL`.
BD_API const char *bd_error_name(bd_error_code code);

#ifdef __cplusplus
}
#endif

#endif
