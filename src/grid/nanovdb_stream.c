/* Compressed bytes follow their own count: in one run if they are zipped, and with Blosc in a run
 * for each chunk of the grid. */
#include "grid/nanovdb_stream.h"

#include <string.h>
#include <zlib.h>

#include "base/monitor.h"
#include "grid/blosc_data.h"

enum { PLAIN, ZIP, BLOSC };
enum { WINDOW = 1 << 20, BLOSC_CHUNK = 1 << 30, ZIP_INPUT = 1 << 16 };

struct ty_nanovdb_stream {
    ty_reader *reader;
    unsigned codec;
    uint64_t size;
    uint64_t unread; /* Of the stored bytes. */
    uint64_t taken;  /* The end of the last bytes that were asked for. */

    uint8_t *window;
    uint64_t window_start, window_end;

    uint8_t *stored;
    z_stream zip;
    const ty_blosc *blosc;
    ty_blosc_data chunk;
};

static void require(const ty_nanovdb_stream *s, bool sound)
{
    if (!sound)
        ty_reader_fail(s->reader, "its compressed data is damaged");
}

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static void take_stored(ty_nanovdb_stream *s, void *bytes, size_t size)
{
    require(s, size <= s->unread);
    s->unread -= size;
    ty_reader_take(s->reader, bytes, size);
}

static uint64_t take_count(ty_nanovdb_stream *s)
{
    uint64_t count = 0;
    take_stored(s, &count, sizeof count);
    require(s, count <= s->unread);
    return count;
}

/* zlib's memory is the scratch arena's, so a failure leaks none. */
static void *allocate(void *arena, unsigned count, unsigned size)
{
    return TY_NEW_ARRAY(arena, uint64_t, (size_t)count * size / sizeof(uint64_t) + 1);
}

static void leave(void *arena, void *memory)
{
    (void)arena, (void)memory;
}

ty_nanovdb_stream *ty_nanovdb_stream_open(ty_reader *reader, unsigned codec, uint64_t stored_size,
                                          uint64_t size)
{
    if (codec > BLOSC)
        ty_reader_fail(reader, "a grid is compressed in an unknown way");
    if (codec == PLAIN && size != stored_size)
        ty_reader_fail(reader, "a grid's sizes disagree");
    ty_nanovdb_stream *s = TY_NEW(&reader->scratch, ty_nanovdb_stream);
    *s = (ty_nanovdb_stream){reader,
                             codec,
                             size,
                             .unread = stored_size,
                             .window = TY_NEW_ARRAY(&reader->scratch, uint8_t, WINDOW),
                             .blosc = codec == BLOSC ? ty_blosc_load(reader) : NULL};
    if (codec == ZIP) {
        take_count(s);
        s->stored = TY_NEW_ARRAY(&reader->scratch, uint8_t, ZIP_INPUT);
        s->zip = (z_stream){.zalloc = allocate, .zfree = leave, .opaque = &reader->scratch};
        require(s, inflateInit(&s->zip) == Z_OK);
    }
    return s;
}

/* The last window must also bring the end of the data, with its checksum. */
static void unzip_window(ty_nanovdb_stream *s, size_t size)
{
    s->zip.next_out = s->window;
    s->zip.avail_out = (uInt)size;
    for (int status = Z_OK; s->zip.avail_out > 0 || (s->window_end == s->size && status == Z_OK);) {
        if (s->zip.avail_in == 0) {
            s->zip.avail_in = (uInt)lesser(s->unread, ZIP_INPUT);
            take_stored(s, s->zip.next_in = s->stored, s->zip.avail_in);
        }
        status = inflate(&s->zip, Z_NO_FLUSH);
        require(s, status == Z_OK || (status == Z_STREAM_END && s->zip.total_out == s->size));
    }
}

static void expand_window(ty_nanovdb_stream *s, size_t size)
{
    size_t start = s->window_start % BLOSC_CHUNK;
    if (start == 0) {
        size_t stored_size = take_count(s);
        if (!s->stored || stored_size > s->chunk.stored_size)
            s->stored = TY_NEW_ARRAY(&s->reader->scratch, uint8_t, stored_size);
        take_stored(s, s->stored, stored_size);
        s->chunk =
            (ty_blosc_data){s->stored, stored_size, lesser(s->size - s->window_start, BLOSC_CHUNK)};
    }
    ty_blosc_expand_part(s->blosc, s->chunk, start, size, s->window);
}

static void next_window(ty_nanovdb_stream *s)
{
    ty_check_cancel(s->reader->arena->errors);
    size_t size = lesser(s->size - s->window_end, WINDOW);
    s->window_start = s->window_end;
    s->window_end += size;
    if (s->codec == PLAIN)
        take_stored(s, s->window, size);
    else if (s->codec == ZIP)
        unzip_window(s, size);
    else
        expand_window(s, size);
}

void ty_nanovdb_stream_take(ty_nanovdb_stream *stream, uint64_t offset, void *bytes, size_t size)
{
    if (offset < stream->taken || offset > stream->size || size > stream->size - offset)
        ty_reader_fail(stream->reader, "a grid's tree is damaged");
    stream->taken = offset + size;
    for (uint8_t *next = bytes; offset < stream->taken;) {
        while (offset >= stream->window_end)
            next_window(stream);
        size_t count = lesser(stream->taken, stream->window_end) - offset;
        memcpy(next, stream->window + (offset - stream->window_start), count);
        next += count;
        offset += count;
    }
}

void ty_nanovdb_stream_finish(ty_nanovdb_stream *stream)
{
    while (stream->window_end < stream->size)
        next_window(stream);
}
