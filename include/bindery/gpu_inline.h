// The common case of setting a value and drawing, inlined into the caller: it has a few nanoseconds
// to spend. Nothing here is for users, and all of it may change. Include bindery/gpu.h instead.
#ifndef BINDERY_GPU_INLINE_H
#define BINDERY_GPU_INLINE_H

#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BD_SHORTCUTS = 64,
    BD_LARGEST_KEPT_VALUE = 64 << 10, // A larger one goes straight into the stream.
    BD_REGISTER_BYTES = 256,          // A value up to this size may never have been in memory.
    BD_PREFETCH_DISTANCE = 4096,      // Bytes: enough to hide a miss that goes to main memory.
};

#define BD_NULL_MESH UINT64_C(2) // The `base` of a NULL draw, which is reported further down.

// Where the values of one slot go while this pass lasts.
typedef struct bd_shortcut {
    uint64_t key;
    unsigned char *value;
    size_t record_offset;
} bd_shortcut;

// A draw's vertices or indices as two words, so that two comparisons tell whether it repeats the last.
typedef struct bd_mesh {
    uint64_t extent; // The count, and above it the first vertex or index.
    uint64_t base;   // 0 for a plain draw; else 1, and above it the base vertex.
} bd_mesh;

// A run is a series of draws that differ only in streamed values. Each draw's values form a record
// in mapped memory, and the shader finds its record by instance index.
typedef struct bd_recorder {
    uint64_t id;                // Of the pass that takes calls.
    uint64_t changed;           // A bit for each shortcut whose value was set since the last draw.
    uint64_t batched;           // The shortcuts that the open run's records hold; 0 if there is no run.
    bd_mesh mesh;               // What the run is drawing.
    unsigned char *record;      // The next draw's.
    unsigned char *last_record; // `record` may advance as far as this.
    size_t stride;
    bd_shortcut shortcuts[BD_SHORTCUTS];
} bd_recorder;

BD_API void bd_recorder_set_value(bd_pass pass, const bd_slot *slot, const void *value);
BD_API void bd_recorder_draw(bd_pass pass, bd_mesh mesh);

#ifdef __GNUC__
#define BD_ALWAYS_INLINE __attribute__((always_inline))
#define BD_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define BD_CONSTANT(number) __builtin_constant_p(number)
#else
#define BD_ALWAYS_INLINE
#define BD_LIKELY(condition) (condition)
#define BD_CONSTANT(number) 1
#endif

// Whether it is the open pass, outside raw access, on a device that lives.
static inline BD_ALWAYS_INLINE bool bd_pass_takes_calls(bd_pass pass) {
    return pass.recorder && pass.recorder->id == pass.id;
}

static inline BD_ALWAYS_INLINE uint32_t bd_shortcut_index(const bd_slot *slot) {
    return slot->space == BD_SPACE_IMMEDIATE ? BD_SHORTCUTS - 1
                                             : (slot->group * 16 + slot->binding) % BD_SHORTCUTS;
}

// `to` must be allocated memory or an array of uint32_t.
static inline BD_ALWAYS_INLINE void bd_copy_value(void *to, const void *value, size_t size) {
    size_t done = 0;
#ifdef __GNUC__
    // A value is usually built just before it is set. Read word by word, it never has to leave the
    // registers; memcpy would store it in pieces and then stall on loading them as one. A quad cannot
    // alias the recorder, so the draw that follows need not read that again.
    typedef uint32_t __attribute__((may_alias, aligned(1))) word;
    typedef uint32_t __attribute__((vector_size(16), aligned(1))) quad;
    if (BD_CONSTANT(size) && size <= BD_REGISTER_BYTES) {
        const word *words = (const word *)value;
#pragma GCC unroll 16
        for (size_t i = 0; i < size / 16; i++) {
            const quad four = {words[i * 4], words[i * 4 + 1], words[i * 4 + 2], words[i * 4 + 3]};
            ((quad *)to)[i] = four;
        }
        done = size / 16 * 16;
    }
#endif
    memcpy((char *)to + done, (const char *)value + done, size - done);
}

// The records to come were last written frames ago, and have left the cache.
static inline BD_ALWAYS_INLINE void bd_prefetch_after(const unsigned char *record, size_t size) {
#ifdef __GNUC__
    const uintptr_t ahead = (uintptr_t)record + BD_PREFETCH_DISTANCE; // It may lie past the page.
    const size_t most = size < BD_PREFETCH_DISTANCE ? size : (size_t)BD_PREFETCH_DISTANCE;
#pragma GCC unroll 16
    for (size_t i = 0; i < most; i += 64)
        __builtin_prefetch((const void *)(ahead + i), 1); // NOLINT(performance-no-int-to-ptr)
#else
    (void)record, (void)size;
#endif
}

// False if the slot has no shortcut. Mapped memory is too slow to read, so beside the run's next record
// the value is kept for later draws.
static inline BD_ALWAYS_INLINE bool bd_recorder_keep(bd_pass pass, const bd_slot *slot, const void *value) {
    bd_recorder *recorder = pass.recorder;
    const uint32_t index = bd_shortcut_index(slot);
    if (!BD_LIKELY(bd_pass_takes_calls(pass) && recorder->shortcuts[index].key == slot->key))
        return false;
    const bd_shortcut *shortcut = &recorder->shortcuts[index];
    recorder->changed |= UINT64_C(1) << index;
    if (BD_LIKELY(recorder->batched >> index & 1)) {
        unsigned char *record = recorder->record + shortcut->record_offset;
        bd_prefetch_after(record, slot->min_size);
        bd_copy_value(record, value, slot->min_size);
    }
    bd_copy_value(shortcut->value, value, slot->min_size);
    return true;
}

static inline BD_ALWAYS_INLINE bool bd_value_is_kept(const bd_slot *slot, const void *value) {
    return value && slot && slot->key && slot->min_size <= BD_LARGEST_KEPT_VALUE;
}

// For a generated setter the conditions on the slot are known when it is compiled. A copy of unknown size
// gains nothing by being inlined, and makes GCC warn of reads that never happen.
static inline BD_ALWAYS_INLINE void bd_pass_set_value(bd_pass pass, const bd_slot *slot, const void *value) {
    const bool inlined = bd_value_is_kept(slot, value) && BD_CONSTANT(slot->min_size);
    if (inlined && bd_recorder_keep(pass, slot, value))
        return;
    if (inlined && slot->min_size <= BD_REGISTER_BYTES) {
        uint32_t copy[BD_REGISTER_BYTES / 4]; // Passing `value` on would put it in memory on every path.
        bd_copy_value(copy, value, slot->min_size);
        bd_recorder_set_value(pass, slot, copy);
    } else {
        bd_recorder_set_value(pass, slot, value);
    }
}

static inline BD_ALWAYS_INLINE void bd_recorder_repeat(bd_pass pass, bd_mesh mesh) {
    bd_recorder *recorder = pass.recorder;
    if (BD_LIKELY(bd_pass_takes_calls(pass) && recorder->changed == recorder->batched &&
                  recorder->mesh.extent == mesh.extent && recorder->mesh.base == mesh.base &&
                  recorder->record != recorder->last_record)) {
        recorder->record += recorder->stride;
        recorder->changed = 0;
    } else {
        bd_recorder_draw(pass, mesh);
    }
}

static inline BD_ALWAYS_INLINE bd_mesh bd_mesh_of_draw(const bd_draw *draw) {
    const bd_mesh mesh = {draw ? draw->vertex_count | (uint64_t)draw->first_vertex << 32 : 0,
                          draw ? 0 : BD_NULL_MESH};
    return mesh;
}

static inline BD_ALWAYS_INLINE bd_mesh bd_mesh_of_indexed_draw(const bd_indexed_draw *draw) {
    const bd_mesh mesh = {draw ? draw->index_count | (uint64_t)draw->first_index << 32 : 0,
                          draw ? 1 | (uint64_t)(uint32_t)draw->base_vertex << 32 : BD_NULL_MESH};
    return mesh;
}

static inline BD_ALWAYS_INLINE void bd_pass_draw(bd_pass pass, const bd_draw *draw) {
    bd_recorder_repeat(pass, bd_mesh_of_draw(draw));
}

static inline BD_ALWAYS_INLINE void bd_pass_draw_indexed(bd_pass pass, const bd_indexed_draw *draw) {
    bd_recorder_repeat(pass, bd_mesh_of_indexed_draw(draw));
}

#ifdef __cplusplus
}
#endif

#endif
