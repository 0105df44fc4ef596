#include "image/reader.h"

#include <errno.h>
#include <string.h>

typedef struct attempt {
    ty_reader reader;
    ty_decoder *decode;
} attempt;

static void try_decoder(void *context)
{
    attempt *own = context;
    own->decode(&own->reader);
}

void ty_reader_run(ty_arena *arena, const char *kind, const char *path, ty_decoder *decode,
                   void *result)
{
    ty_trap *trap = arena->trap;
    FILE *file = fopen(path, "rb");
    if (!file)
        ty_fail(trap, TY_NOWHERE, "cannot open %s '%s': %s", kind, path, strerror(errno));
    attempt own = {{file, arena, {.trap = trap}, result}, decode};
    bool decoded = ty_protect(trap, try_decoder, &own);
    ty_arena_free(&own.reader.scratch);
    fclose(file);
    if (!decoded)
        ty_fail(trap, TY_NOWHERE, "cannot read %s '%s': %s", kind, path, trap->reason);
}

void ty_reader_take(ty_reader *reader, void *bytes, size_t size)
{
    if (fread(bytes, 1, size, reader->file) != size)
        ty_fail(reader->arena->trap, TY_NOWHERE, "%s",
                ferror(reader->file) ? strerror(errno) : "the file ends too soon");
}

unsigned char *ty_reader_allocate_samples(ty_reader *reader, ty_image *image)
{
    if (image->width > TY_IMAGE_MAX_PIXELS / image->height)
        ty_fail(reader->arena->trap, TY_NOWHERE, "%zux%zu is more than the limit of %d pixels",
                image->width, image->height, TY_IMAGE_MAX_PIXELS);
    void *samples = ty_arena_alloc(reader->arena, image->height, ty_image_row_size(image));
    image->samples = samples;
    return samples;
}
