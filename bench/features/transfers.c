// Moving bytes to the GPU and back.
#include "methods.h"

enum { SMALL_WRITE = 64, MEGABYTE = 1 << 20, TILE_SIDE = 16, READ_SIZE = 4096 };

typedef enum placing { ADJACENT, SCATTERED, SEPARATE, WHOLE } placing;

typedef struct destination {
    bd_buffer buffer;
    WGPUBuffer raw;
    uint64_t offset;
} destination;

typedef struct writes {
    destination *destinations;
    uint32_t count;
    size_t size;
    const unsigned char *source;
    bare_ring ring;
} writes;

// Each frame reads from a little further on, so its bytes are new without being made anew.
static const unsigned char *create_source(bench_run *run, size_t size) {
    uint32_t *words = bare_allocate(run, size + 1024);
    for (size_t i = 0; i < size / 4 + 256; i++)
        words[i] = (uint32_t)(i + 1) * 0x9e3779b9;
    return (const unsigned char *)words;
}

static const unsigned char *source_at(const unsigned char *source, uint32_t tick) {
    return source + tick % 15 * 64;
}

static void create_results(bench_run *run, size_t count, size_t size) {
    bd_buffer *buffers = bare_allocate(run, count * sizeof *buffers);
    for (size_t i = 0; i < count; i++)
        buffers[i] = bd_buffer_create(run->gpu, &(bd_buffer_desc){.size = size});
    run->results = buffers;
    run->result_count = count;
    run->result_size = size;
}

// ---- Writes to buffers -------------------------------------------------------------------------

static bool start_writes(bench_run *run) {
    writes *self = run->state;
    const placing place = (placing)run->variant;
    const uint64_t size = place == WHOLE ? (uint64_t)count_of(run) * MEGABYTE : SMALL_WRITE;
    if (size > BARE_MAX_BUFFER)
        return false;
    self->count = place == WHOLE ? 1 : count_of(run);
    self->size = (size_t)size;
    self->source = create_source(run, self->count * self->size);
    const size_t stride = place == SCATTERED ? BARE_OFFSET_STEP : self->size;
    create_results(run, place == SEPARATE ? self->count : 1,
                   place == SEPARATE ? stride : self->count * stride);

    // A prime above any count, so that multiplying by it shuffles the places.
    const uint64_t leap = place == SCATTERED ? 15485863 : 1;
    self->destinations = bare_allocate(run, self->count * sizeof *self->destinations);
    for (uint32_t i = 0; i < self->count; i++) {
        const bd_buffer buffer = run->results[place == SEPARATE ? i : 0];
        self->destinations[i] =
            (destination){buffer, NULL, place == SEPARATE ? 0 : i * leap % self->count * stride};
    }
    return true;
}

static bool start_writes_bare(bench_run *run) {
    const writes *self = run->state;
    if (!start_writes(run))
        return false;
    for (uint32_t i = 0; i < self->count; i++)
        self->destinations[i].raw = bd_buffer_raw(run->gpu, self->destinations[i].buffer);
    return true;
}

static void write_all(bench_run *run, uint32_t tick) {
    const writes *self = run->state;
    const unsigned char *source = source_at(self->source, tick);
    bd_frame *frame = bd_frame_begin(run->gpu, NULL);
    for (const destination *to = self->destinations; to < self->destinations + self->count;
         to++, source += self->size)
        bd_buffer_write(run->gpu, to->buffer, to->offset, source, self->size);
    bd_frame_end(frame);
}

static void write_all_bare(bench_run *run, uint32_t tick) {
    const writes *self = run->state;
    const unsigned char *source = source_at(self->source, tick);
    WGPUCommandEncoder encoder = bare_begin(run);
    for (const destination *to = self->destinations; to < self->destinations + self->count;
         to++, source += self->size)
        wgpuQueueWriteBuffer(run->queue, to->raw, to->offset, source, self->size);
    bare_submit(run, encoder);
}

static void stage(bench_run *run, uint32_t tick) {
    const writes *self = run->state;
    bd_frame *frame = bd_frame_begin(run->gpu, NULL);
    memcpy(bd_frame_stage(frame, run->results[0], 0, self->size), source_at(self->source, tick), self->size);
    bd_frame_end(frame);
}

static bool start_mapped(bench_run *run) {
    writes *self = run->state;
    if (!start_writes_bare(run))
        return false;
    bare_ring_create(run, &self->ring, self->size);
    return true;
}

static void stage_bare(bench_run *run, uint32_t tick) {
    writes *self = run->state;
    WGPUCommandEncoder encoder = bare_begin(run);
    memcpy(bare_ring_open(run, &self->ring), source_at(self->source, tick), self->size);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, bare_ring_close(&self->ring), 0, self->destinations->raw, 0,
                                         self->size);
    bare_submit(run, encoder);
    bare_ring_recall(&self->ring);
}

// ---- Writes to a texture -----------------------------------------------------------------------

enum { TILE_SIZE = TILE_SIDE * TILE_SIDE * 4, TILES_ACROSS = BENCH_SIDE / TILE_SIDE };

static bool start_tiles(bench_run *run) {
    ((writes *)run->state)->source = create_source(run, TILE_SIZE);
    return true;
}

static WGPUOrigin3D tile_origin(uint32_t tile) {
    return (WGPUOrigin3D){tile % TILES_ACROSS * TILE_SIDE, tile / TILES_ACROSS % TILES_ACROSS * TILE_SIDE, 0};
}

static void write_tiles(bench_run *run, uint32_t tick) {
    const writes *self = run->state;
    bd_frame *frame = bd_frame_begin(run->gpu, NULL);
    for (uint32_t i = 0; i < count_of(run); i++) {
        const WGPUOrigin3D at = tile_origin(i);
        bd_texture_write(
            run->gpu,
            &(bd_region){run->target, .x = at.x, .y = at.y, .width = TILE_SIDE, .height = TILE_SIDE},
            source_at(self->source, tick + i), TILE_SIZE);
    }
    bd_frame_end(frame);
}

static void write_tiles_bare(bench_run *run, uint32_t tick) {
    const writes *self = run->state;
    WGPUTexture texture = bd_texture_raw(run->gpu, run->target);
    WGPUCommandEncoder encoder = bare_begin(run);
    for (uint32_t i = 0; i < count_of(run); i++)
        wgpuQueueWriteTexture(
            run->queue,
            &(WGPUTexelCopyTextureInfo){
                .texture = texture, .origin = tile_origin(i), .aspect = WGPUTextureAspect_All},
            source_at(self->source, tick + i), TILE_SIZE,
            &(WGPUTexelCopyBufferLayout){.bytesPerRow = TILE_SIDE * 4, .rowsPerImage = TILE_SIDE},
            &(WGPUExtent3D){TILE_SIDE, TILE_SIDE, 1});
    bare_submit(run, encoder);
}

// ---- Reading back ------------------------------------------------------------------------------

// Each frame asks for `count` blocks, takes those that were asked for three frames before, and writes
// the first bytes of each to the result, so that they are compared.
typedef struct reads {
    bd_buffer source;
    uint32_t frames;
    uint32_t *heads;
    struct read {
        bd_readback handle;
        WGPUBuffer buffer;
        bool mapped;
    } *pending;
} reads;

static void read_blocks(bench_run *run, uint32_t tick) {
    reads *self = run->state;
    struct read *due = self->pending + self->frames++ % BENCH_IN_FLIGHT * count_of(run);
    bd_frame *frame = bd_frame_begin(run->gpu, NULL);
    for (uint32_t i = 0; i < count_of(run); i++) {
        uint32_t block[READ_SIZE / 4];
        if (due[i].handle.id && bd_readback_take(run->gpu, due[i].handle, block, sizeof block))
            self->heads[i] = block[tick % BD_COUNT(block)];
        due[i].handle =
            bd_frame_read_buffer(frame, (bd_range){self->source, (uint64_t)i * READ_SIZE, READ_SIZE});
    }
    bd_buffer_write(run->gpu, run->results[0], 0, self->heads, run->result_size);
    bd_frame_end(frame);
}

static void read_blocks_bare(bench_run *run, uint32_t tick) {
    reads *self = run->state;
    struct read *due = self->pending + self->frames++ % BENCH_IN_FLIGHT * count_of(run);
    WGPUBuffer source = bd_buffer_raw(run->gpu, self->source);
    WGPUCommandEncoder encoder = bare_begin(run);
    for (uint32_t i = 0; i < count_of(run); i++) {
        if (self->frames > BENCH_IN_FLIGHT) {
            uint32_t block[READ_SIZE / 4];
            while (!due[i].mapped)
                wgpuDevicePoll(run->device, true, NULL);
            memcpy(block, wgpuBufferGetConstMappedRange(due[i].buffer, 0, READ_SIZE), sizeof block);
            wgpuBufferUnmap(due[i].buffer);
            self->heads[i] = block[tick % BD_COUNT(block)];
        }
        wgpuCommandEncoderCopyBufferToBuffer(encoder, source, (uint64_t)i * READ_SIZE, due[i].buffer, 0,
                                             READ_SIZE);
    }
    wgpuQueueWriteBuffer(run->queue, bd_buffer_raw(run->gpu, run->results[0]), 0, self->heads,
                         run->result_size);
    bare_submit(run, encoder);
    for (uint32_t i = 0; i < count_of(run); i++)
        bare_map(due[i].buffer, WGPUMapMode_Read, READ_SIZE, &due[i].mapped);
}

static bool start_reads(bench_run *run) {
    reads *self = run->state;
    const size_t count = count_of(run), size = count * READ_SIZE;
    if (size > BARE_MAX_BUFFER)
        return false;
    self->source =
        bd_buffer_create(run->gpu, &(bd_buffer_desc){.size = size, .data = create_source(run, size)});
    self->heads = bare_allocate(run, count * sizeof *self->heads);
    self->pending = bare_allocate(run, BENCH_IN_FLIGHT * count * sizeof *self->pending);
    for (size_t i = 0; run->variant && i < BENCH_IN_FLIGHT * count; i++)
        self->pending[i].buffer = bare_buffer(run, WGPUBufferUsage_MapRead, READ_SIZE, NULL);
    create_results(run, 1, count * sizeof *self->heads);
    for (uint32_t tick = 0; tick < BENCH_IN_FLIGHT; tick++) // So that every later frame has reads to take.
        (run->variant ? read_blocks_bare : read_blocks)(run, tick);
    return true;
}

// clang-format off
const bench_method adjacent_writes = {"bd_buffer_write", start_writes, write_all, sizeof(writes), .variant = ADJACENT};
const bench_method adjacent_writes_bare = {"wgpuQueueWriteBuffer", start_writes_bare, write_all_bare, sizeof(writes), .variant = ADJACENT};
const bench_method scattered_writes = {"bd_buffer_write", start_writes, write_all, sizeof(writes), .variant = SCATTERED};
const bench_method scattered_writes_bare = {"wgpuQueueWriteBuffer", start_writes_bare, write_all_bare, sizeof(writes), .variant = SCATTERED};
const bench_method separate_writes = {"bd_buffer_write", start_writes, write_all, sizeof(writes), SEPARATE, true};
const bench_method separate_writes_bare = {"wgpuQueueWriteBuffer", start_writes_bare, write_all_bare, sizeof(writes), SEPARATE, true};
const bench_method upload = {"bd_buffer_write", start_writes, write_all, sizeof(writes), .variant = WHOLE};
const bench_method upload_staged = {"bd_frame_stage", start_writes, stage, sizeof(writes), .variant = WHOLE};
const bench_method upload_bare = {"wgpuQueueWriteBuffer", start_writes_bare, write_all_bare, sizeof(writes), .variant = WHOLE};
const bench_method upload_mapped_bare = {"Recycled mapped memory", start_mapped, stage_bare, sizeof(writes), .variant = WHOLE};
const bench_method tiles = {"bd_texture_write", start_tiles, write_tiles, .state_size = sizeof(writes)};
const bench_method tiles_bare = {"wgpuQueueWriteTexture", start_tiles, write_tiles_bare, .state_size = sizeof(writes)};
const bench_method readback = {"bd_frame_read_buffer", start_reads, read_blocks, .state_size = sizeof(reads)};
const bench_method readback_bare = {"Recycled mapped buffers", start_reads, read_blocks_bare, sizeof(reads), .variant = true};
// clang-format on
