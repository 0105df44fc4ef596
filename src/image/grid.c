/* A df3 file is three 16-bit sizes, then voxels of 1, 2 or 4 bytes, all big-endian. Only the
 * file's length tells how wide a voxel is. */
#include "image/grid.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "image/reader.h"

enum { SIZE_BYTES = 2, HEADER_BYTES = 3 * SIZE_BYTES, BATCH = 4096 };

static uint32_t big_endian(const unsigned char *bytes, size_t count)
{
    uint32_t number = 0;
    for (size_t i = 0; i < count; i++)
        number = number << 8 | bytes[i];
    return number;
}

static size_t voxel_width(const ty_reader *reader, const size_t size[3])
{
    struct stat status;
    if (fstat(fileno(reader->file), &status) != 0 || !S_ISREG(status.st_mode))
        ty_fail(reader->arena->trap, TY_NOWHERE, "it is not a plain file");
    uint64_t voxels = (uint64_t)size[0] * size[1] * size[2];
    uint64_t bytes = (uint64_t)status.st_size - HEADER_BYTES;
    for (size_t width = 1; width <= 4 && voxels > 0; width *= 2)
        if (bytes == voxels * width)
            return width;
    ty_fail(reader->arena->trap, TY_NOWHERE,
            "its df3 header announces %zux%zux%zu voxels of 1, 2 or 4 bytes each, but %" PRIu64
            " bytes follow",
            size[0], size[1], size[2], bytes);
}

static void decode_df3(ty_reader *reader)
{
    ty_grid *grid = reader->result;
    unsigned char bytes[BATCH * sizeof(uint32_t)];
    ty_reader_take(reader, bytes, HEADER_BYTES);
    for (size_t axis = 0; axis < 3; axis++)
        grid->size[axis] = big_endian(bytes + axis * SIZE_BYTES, SIZE_BYTES);

    size_t width = voxel_width(reader, grid->size);
    size_t count = grid->size[0] * grid->size[1] * grid->size[2];
    double unit = 1.0 / (UINT32_MAX >> (32 - 8 * width));
    float *values = TY_NEW_ARRAY(reader->arena, float, count);
    for (size_t first = 0; first < count; first += BATCH) {
        size_t batch = count - first < BATCH ? count - first : BATCH;
        ty_reader_take(reader, bytes, batch * width);
        for (size_t i = 0; i < batch; i++)
            values[first + i] = (float)(big_endian(bytes + i * width, width) * unit);
    }
    grid->values = values;
}

const ty_grid *ty_grid_read(ty_arena *arena, const char *path)
{
    ty_grid *grid = TY_NEW(arena, ty_grid);
    ty_reader_run(arena, "density file", path, decode_df3, grid);
    return grid;
}
