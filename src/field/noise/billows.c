#include "field/noise/billows.h"

#include "base/float8.h"
#include "base/random.h"

enum { SIDE = TY_BILLOWS_SIDE, VOXELS = SIDE * SIDE * SIDE, FINE_PERIOD = 13 };

static const float fine_weight = 0.45f;

/* In cells. Hardly any place is this far from every centre. */
static const double reach = 1.1;

/* Lowers each voxel about a centre to the square of its distance, in cells. Rows are lowered in
 * whole runs of 4 voxels, which never wrap round. */
static void press(float *squares, ty_vec3 centre, double cell)
{
    enum { RUN = 4 };
    int half = (int)ceil(reach * cell), x0 = (int)centre.x, y0 = (int)centre.y, z0 = (int)centre.z;
    int first = (x0 - half + SIDE) / RUN * RUN, last = x0 + half + SIDE;
    double per_cell = 1 / cell;
    float across[3 * SIDE];
    for (int x = first; x < last + RUN; x++)
        across[x] = (float)pow((x - SIDE - centre.x) * per_cell, 2);
    for (int z = z0 - half; z <= z0 + half; z++)
        for (int y = y0 - half; y <= y0 + half; y++) {
            float aside =
                (float)(pow((y - centre.y) * per_cell, 2) + pow((z - centre.z) * per_cell, 2));
            float *row = squares + ((z & (SIDE - 1)) * SIDE + (y & (SIDE - 1))) * SIDE;
            for (int x = first; x <= last && aside < reach * reach; x += RUN) {
                float *run = row + (x & (SIDE - 1));
                TY_VECTORISE
                for (int i = 0; i < RUN; i++)
                    run[i] = run[i] < across[x + i] + aside ? run[i] : across[x + i] + aside;
            }
        }
}

static void add_octave(float *values, float *squares, int period, float weight)
{
    ty_rng rng = ty_rng_seed((uint64_t)period);
    double cell = (double)SIDE / period;
    for (int i = 0; i < VOXELS; i++)
        squares[i] = (float)(reach * reach);
    for (int z = 0; z < period; z++)
        for (int y = 0; y < period; y++)
            for (int x = 0; x < period; x++) {
                ty_box own = {ty_vec(x, y, z), ty_vec(x + 1, y + 1, z + 1)};
                press(squares, ty_scale(ty_rng_point(&rng, own), cell), cell);
            }
    for (int i = 0; i < VOXELS; i++)
        values[i] -= weight * squares[i];
}

static const void *periodic_copy(ty_arena *arena, const uint8_t *bytes)
{
    uint8_t *pairs = ty_arena_alloc(arena, (size_t)SIDE * (SIDE + 1) * (SIDE + 1), 2),
            *next = pairs;
    for (size_t z = 0; z <= SIDE; z++)
        for (size_t y = 0; y < SIDE; y++) {
            const uint8_t *row = bytes + (z % SIDE * SIDE + y) * SIDE,
                          *above = bytes + (z % SIDE * SIDE + (y + 1) % SIDE) * SIDE;
            for (size_t x = 0; x <= SIDE; x++) {
                *next++ = row[x % SIDE];
                *next++ = above[x % SIDE];
            }
        }
    return pairs;
}

/* Stretches the values over 0 to 1, and rounds them to the bytes that it returns. */
static const uint8_t *normalise(ty_arena *arena, float *values)
{
    float low = INFINITY, high = -INFINITY;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (int i = 0; i < VOXELS; i++) {
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    uint8_t *bytes = TY_NEW_ARRAY(arena, uint8_t, VOXELS);
    TY_VECTORISE
    for (int i = 0; i < VOXELS; i++) {
        int byte = (int)(((double)values[i] - low) / ((double)high - low) * UINT8_MAX + 0.5);
        bytes[i] = (uint8_t)byte;
        values[i] = (float)byte / UINT8_MAX;
    }
    return bytes;
}

const ty_grid *ty_billows_create(ty_arena *arena)
{
    float *values = TY_NEW_ARRAY(arena, float, VOXELS);
    ty_arena_mark mark = arena->top;
    float *squares = TY_NEW_ARRAY(arena, float, VOXELS);
    add_octave(values, squares, TY_BILLOWS_PERIOD, 1);
    add_octave(values, squares, FINE_PERIOD, fine_weight);
    ty_arena_rewind(arena, mark);

    ty_grid grid = {.size = {SIDE, SIDE, SIDE},
                    .values = values,
                    .noise_cell = (float)SIDE / TY_BILLOWS_PERIOD,
                    periodic_copy(arena, normalise(arena, values))};
    return TY_CLONE(arena, &grid);
}
