// Merging draws of different small meshes. When a run ends with many of them, they are replaced by one
// draw of all their triangles, by a variant that looks each up and fetches its vertices itself.
#include "gpu/record.h"

// A fetched triangle costs more than an ordinary one. This is how many a draw saved is worth.
enum { TRIANGLES_PER_DRAW = 12 };

typedef struct stretch {
    size_t first; // Of the commands, to their end.
    uint32_t triangles;
} stretch;

// Only 32-bit formats are sure to give the bits that the GPU's own fetch would.
bool bd_fetch_describe(const bd_build *build, bd_batch_attribute *attributes) {
    const bd_entry_point *entry_point = build->entry_points[BD_FIRST_STAGE];
    const WGPUVertexState *vertex = &build->render.vertex;
    for (size_t i = 0; vertex->bufferCount > 0 && i < vertex->buffers->attributeCount; i++) {
        const WGPUVertexAttribute *attribute = &vertex->buffers->attributes[i];
        const bd_vertex_format *format = bd_vertex_format_find(attribute->format);
        if (!format->wide)
            return false;
        for (size_t input = 0; attributes && input < entry_point->input_count; input++)
            if (entry_point->inputs[input].location == attribute->shaderLocation)
                attributes[input] = (bd_batch_attribute){(uint32_t)attribute->offset, format->bytes / 4U};
    }
    return vertex->bufferCount <= 1;
}

// Immediates would be sent again, and may have been set since.
static bool may_fetch(const bd_build *build) {
    return build->render.primitive.topology == WGPUPrimitiveTopology_TriangleList && !build->immediate &&
           bd_fetch_describe(build, NULL);
}

static bool may_bind(const bd_gpu *gpu, const bd_geometry *geometry) {
    const bd_buffer_object *buffer = (const bd_buffer_object *)geometry->buffer.object;
    return !buffer || (buffer->usage & WGPUBufferUsage_Storage && buffer->capacity % 4 == 0 &&
                       buffer->capacity <= BD_MIN(gpu->limits.maxStorageBufferBindingSize, UINT32_MAX));
}

// The last draws that are of one kind, as far as a page can list their triangles.
static stretch find_stretch(const bd_pass_state *pass) {
    const bd_command *commands = pass->recording.commands.items;
    stretch found = {.first = pass->recording.commands.count};
    const uint32_t kind = commands[found.first - 1].kind;
    for (; found.first > pass->run.first_command && commands[found.first - 1].kind == kind; found.first--) {
        const uint32_t *numbers = commands[found.first - 1].numbers;
        const uint64_t triangles = (uint64_t)(numbers[0] / 3) * numbers[1];
        if (found.triangles + triangles > BD_LARGEST_CHUNK / sizeof(bd_batch_triangle))
            break;
        found.triangles += (uint32_t)triangles;
    }
    return found;
}

static void list_triangles(const bd_command *draws, size_t count, uint32_t range_start, uint32_t first_word,
                           bd_batch_triangle *triangles) {
    for (const bd_command *draw = draws; draw < draws + count; draw++) {
        const uint32_t instances = draw->numbers[1], first = range_start + draw->numbers[2];
        const uint32_t end = first + draw->numbers[0] / 3 * 3;
        const uint32_t base_vertex = draw->numbers[3]; // Only a shader with indices reads it.
        const uint32_t record = draw->numbers[4];
        for (uint32_t i = 0; i < instances; i++)
            for (uint32_t corner = first; corner != end; corner += 3)
                *triangles++ = (bd_batch_triangle){record + i, corner, base_vertex, first_word};
    }
}

// A buffer that the draws do not have is stood in for by the page of their list.
static void feed(bd_gpu *gpu, bd_lane *lane, const bd_geometry *geometry, bd_buffer_object *page) {
    bd_buffer_object *buffer = (bd_buffer_object *)geometry->buffer.object;
    bd_pass_feed(gpu, lane, buffer ? buffer : page,
                 buffer ? buffer->capacity : BD_MIN(page->size, BD_LARGEST_CHUNK));
}

void bd_fetch_merge(bd_gpu *gpu, const bd_variant *variant) {
    static const bd_geometry NONE;
    bd_pass_state *pass = &gpu->pass;
    bd_build *build = ((bd_pipeline_object *)pass->pipeline.object)->build;
    if (variant->kind != BD_VARIANT_PLAIN || gpu->spoiled || gpu->lost || !may_fetch(build))
        return;
    const stretch found = find_stretch(pass);
    const size_t draws = pass->recording.commands.count - found.first;
    if (draws < BD_FEWEST_FETCHED_DRAWS || found.triangles > draws * TRIANGLES_PER_DRAW)
        return;
    const bool indexed = pass->recording.commands.items[found.first].kind == BD_COMMAND_DRAW_INDEXED;
    const bd_geometry *vertices = build->render.vertex.bufferCount ? &pass->bound_vertices[0] : &NONE;
    const bd_geometry *indices = indexed ? &pass->indices : &NONE;
    const uint32_t index_size = !indexed ? 0 : pass->index_format == WGPUIndexFormat_Uint16 ? 2 : 4;
    const bd_variant *fetching = may_bind(gpu, vertices) && may_bind(gpu, indices)
                                     ? bd_batcher_fetching(gpu, build, variant, index_size)
                                     : NULL;
    const bd_streamed room =
        fetching ? bd_stream_take(gpu, found.triangles * sizeof(bd_batch_triangle), sizeof(bd_batch_triangle))
                 : (bd_streamed){0};
    if (!room.buffer)
        return;

    list_triangles(pass->recording.commands.items + found.first, draws,
                   indexed ? (uint32_t)indices->offset / index_size : 0, (uint32_t)vertices->offset / 4,
                   (bd_batch_triangle *)room.staged.memory);
    pass->recording.commands.count = found.first;
    const bd_geometry *sources[BD_BATCH_FETCH_BUFFERS] = {&NONE, vertices, indices};
    for (size_t i = 0; i < BD_BATCH_FETCH_BUFFERS; i++)
        feed(gpu, &pass->fetched[i], sources[i], room.buffer);
    const uint64_t first_vertex = room.offset / sizeof(bd_batch_triangle) * 3;
    if (bd_pass_bind_plan(gpu, build, &fetching->plan))
        bd_record_draw(gpu, bd_mesh_of_draw(&(bd_draw){found.triangles * 3, (uint32_t)first_vertex}), 1, 0);
}
