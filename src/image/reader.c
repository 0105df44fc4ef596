#include "image/reader.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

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
    ty_error_context *errors = arena->errors;
    struct stat status = {0};
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        ty_fail(errors, TY_NOWHERE, "cannot read %s '%s': it is not a plain file", kind, path);
    FILE *file = fopen(path, "rb");
    if (!file)
        ty_fail(errors, TY_NOWHERE, "cannot open %s '%s': %s", kind, path, strerror(errno));
    attempt own = {{file, (size_t)status.st_size, arena, {.errors = errors}, result}, decode};
    bool decoded = ty_protect(errors, try_decoder, &own);
    ty_arena_free(&own.reader.scratch);
    fclose(file);
    if (!decoded)
        ty_fail(errors, TY_NOWHERE, "cannot read %s '%s': %s", kind, path, errors->reason);
}

static _Noreturn void fail_to_read(const ty_reader *reader)
{
    ty_reader_fail(reader, "%s", ferror(reader->file) ? strerror(errno) : "the file ends too soon");
}

void ty_reader_take(ty_reader *reader, void *bytes, size_t size)
{
    if (fread(bytes, 1, size, reader->file) != size)
        fail_to_read(reader);
}

unsigned ty_reader_byte(ty_reader *reader)
{
    int byte = getc_unlocked(reader->file);
    if (byte == EOF)
        fail_to_read(reader);
    return (unsigned)byte;
}

uint32_t ty_reader_number(ty_reader *reader, size_t size)
{
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++)
        number |= ty_reader_byte(reader) << 8 * i;
    return number;
}

void *ty_reader_allocate_samples(ty_reader *reader, ty_image *image, size_t packing)
{
    if (image->width == 0 || image->height == 0)
        ty_reader_fail(reader, "it has no pixels");
    if (image->width > TY_IMAGE_MAX_PIXELS / image->height)
        ty_reader_fail(reader, "%zux%zu is more than the limit of %d pixels", image->width,
                       image->height, TY_IMAGE_MAX_PIXELS);
    if (image->width * image->height / packing > reader->size)
        ty_reader_fail(reader, "the file is too short for %zux%zu pixels", image->width,
                       image->height);
    void *samples = ty_arena_alloc(reader->arena, image->height, ty_image_row_size(image));
    image->samples = samples;
    return samples;
}
