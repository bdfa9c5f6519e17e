#include "gpu/stream.h"

#include "gpu/record.h"

static void drop_pages(bd_gpu *gpu, bd_pages *pages, size_t kept) {
    while (pages->count > kept)
        bd_object_destroy(gpu, pages->items[--pages->count].buffer);
}

// Opens the next page, which is kept from earlier submissions if it has the same size.
static bd_page *open_page(bd_gpu *gpu, bd_pages *pages, uint64_t size) {
    if (pages->open == pages->count && !BD_ARRAY_PUSH(&gpu->allocator, *pages, (bd_page){0}))
        return bd_raise_memory(gpu), NULL;
    bd_page *page = &pages->items[pages->open];
    if (!page->buffer || page->buffer->size != size) {
        bd_object_destroy(gpu, page->buffer);
        page->buffer = bd_buffer_allocate(gpu, "bindery stream", size, BD_EVERY_BUFFER_USE, false);
        if (!page->buffer)
            return NULL;
    }
    page->used = page->sent = 0;
    page->submission = gpu->submission;
    pages->open++;
    return page;
}

bd_page *bd_stream_add_page(bd_gpu *gpu, uint64_t needed) {
    const bd_page *last = bd_stream_page(gpu);
    const uint64_t usual = BD_MIN(last ? last->buffer->size * 2 : gpu->stream.first_size, BD_LARGEST_CHUNK);
    const uint64_t size =
        BD_MIN(bd_chunk_size(BD_MAX(usual, needed)), gpu->limits.maxBufferSize & ~UINT64_C(15));
    if (needed > size)
        return bd_raise_in_pass(gpu, BD_ERROR_LIMIT,
                                "%llu bytes cannot be streamed, for the device's maxBufferSize is %llu; send "
                                "them in parts",
                                (unsigned long long)needed, (unsigned long long)gpu->limits.maxBufferSize),
               NULL;
    const bd_staged staged = bd_belt_take(gpu, size, 256);
    bd_page *page = staged.memory ? open_page(gpu, &gpu->stream.shared, size) : NULL;
    if (page)
        page->staged = staged;
    return page;
}

bd_buffer_object *bd_stream_clone(bd_gpu *gpu, bd_staged staged, uint64_t size) {
    const bd_page *page = open_page(gpu, &gpu->stream.writable, bd_round_up(size, 256));
    if (!page)
        return NULL;
    bd_upload_copy(gpu, BD_ORDER_EARLY, staged, page->buffer->raw, 0, size);
    return page->buffer;
}

static void retire(bd_gpu *gpu, bd_pages *pages) {
    size_t kept = pages->count;
    while (kept > 0 && gpu->submission - pages->items[kept - 1].submission >= BD_IDLE_LIFETIME)
        kept--;
    drop_pages(gpu, pages, kept);
    pages->open = 0;
}

void bd_stream_send(bd_gpu *gpu, bd_order order) {
    for (size_t i = 0; i < gpu->stream.shared.open; i++) {
        bd_page *page = &gpu->stream.shared.items[i];
        const uint64_t start = page->sent & ~UINT64_C(3);
        if (page->used > page->sent)
            bd_upload_copy(gpu, order,
                           (bd_staged){.buffer = page->staged.buffer, .offset = page->staged.offset + start},
                           page->buffer->raw, start, bd_round_up(page->used, 4) - start);
        page->sent = page->used;
    }
}

void bd_stream_close(bd_gpu *gpu) {
    bd_stream *stream = &gpu->stream;
    bd_stream_send(gpu, BD_ORDER_EARLY);
    uint64_t total = 0;
    for (size_t i = 0; i < stream->shared.open; i++)
        total += stream->shared.items[i].used;

    // The first page grows at once to hold a whole submission, and shrinks after a long lull.
    const bool quiet = total * 4 <= stream->first_size;
    stream->recent_peak = quiet ? BD_MAX(stream->recent_peak, total) : 0;
    stream->quiet = quiet ? stream->quiet + 1 : 0;
    if (stream->shared.open > 1) {
        stream->first_size = bd_chunk_size(BD_MIN(BD_MAX(total, stream->first_size + 1), BD_LARGEST_CHUNK));
    } else if (stream->quiet == BD_IDLE_LIFETIME) {
        stream->first_size = bd_chunk_size(stream->recent_peak);
        stream->recent_peak = stream->quiet = 0;
    }
    retire(gpu, &stream->shared);
    retire(gpu, &stream->writable);
}

void bd_stream_free(bd_gpu *gpu) {
    drop_pages(gpu, &gpu->stream.shared, 0);
    drop_pages(gpu, &gpu->stream.writable, 0);
    BD_ARRAY_FREE(&gpu->allocator, gpu->stream.shared);
    BD_ARRAY_FREE(&gpu->allocator, gpu->stream.writable);
}
