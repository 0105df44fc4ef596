#include "grid/blosc_data.h"

#include "config.h"

#ifdef HAVE_BLOSC

#include <blosc.h>

#include "base/shared_library.h"

#define FUNCTIONS(X)          \
    X(blosc_cbuffer_metainfo) \
    X(blosc_cbuffer_sizes)    \
    X(blosc_cbuffer_validate) \
    X(blosc_decompress_ctx)   \
    X(blosc_getitem)

struct ty_blosc {
    const ty_reader *reader;
    FUNCTIONS(TY_LIBRARY_MEMBER)
};

/* Blosc takes memory for a few blocks, outside any arena. Its own are at most 1 MiB. */
enum { MOST_BLOCK = 16 << 20 };

const ty_blosc *ty_blosc_load(ty_reader *reader)
{
    ty_shared_library library = ty_shared_library_load(reader->arena->errors, BLOSC_SONAME);
    ty_blosc blosc = {reader, FUNCTIONS(TY_LIBRARY_FIND)};
    return TY_CLONE(&reader->scratch, &blosc);
}

static void require(const ty_blosc *blosc, bool sound)
{
    if (!sound)
        ty_reader_fail(blosc->reader, "its compressed data is damaged");
}

static void check_header(const ty_blosc *blosc, ty_blosc_data data)
{
    size_t size = 0, stored_size = 0, block = 0;
    require(blosc, blosc->blosc_cbuffer_validate(data.bytes, data.stored_size, &size) == 0);
    blosc->blosc_cbuffer_sizes(data.bytes, &size, &stored_size, &block);
    require(blosc, size == data.size && block <= MOST_BLOCK);
}

void ty_blosc_expand(const ty_blosc *blosc, ty_blosc_data data, void *out)
{
    check_header(blosc, data);
    require(blosc, blosc->blosc_decompress_ctx(data.bytes, out, data.size, 1) == (int)data.size);
}

void ty_blosc_expand_part(const ty_blosc *blosc, ty_blosc_data data, size_t start, size_t count,
                          void *out)
{
    size_t item = 0;
    check_header(blosc, data);
    blosc->blosc_cbuffer_metainfo(data.bytes, &item, &(int){0});
    require(blosc,
            item == sizeof(float) && blosc->blosc_getitem(data.bytes, (int)(start / item),
                                                          (int)(count / item), out) == (int)count);
}

#else

struct ty_blosc {
    const ty_reader *reader;
};

const ty_blosc *ty_blosc_load(ty_reader *reader)
{
    return TY_CLONE(&reader->scratch, &(ty_blosc){reader});
}

void ty_blosc_expand(const ty_blosc *blosc, ty_blosc_data data, void *out)
{
    (void)data, (void)out;
    ty_reader_fail(blosc->reader,
                   "it is compressed with Blosc, and this Tyndall was built without libblosc-dev");
}

void ty_blosc_expand_part(const ty_blosc *blosc, ty_blosc_data data, size_t start, size_t count,
                          void *out)
{
    (void)start, (void)count;
    ty_blosc_expand(blosc, data, out);
}

#endif
