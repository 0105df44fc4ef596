#include "field/noise/billows.h"

#include "base/float8.h"
#include "base/random.h"

enum { SIDE = TY_BILLOWS_SIDE, VOXELS = SIDE * SIDE * SIDE, FINE_PERIOD = 13 };

static const float fine_weight = 0.45f;

/* In cells. Hardly any place is this far from every centre. */
static const double reach = 1.1;

/* Lowers each voxel about a centre to the square of its distance, in cells. */
static void press(float *squares, ty_vec3 centre, double cell)
{
    int half = (int)ceil(reach * cell), y0 = (int)centre.y, z0 = (int)centre.z;
    double per_cell = 1 / cell;
    float across[SIDE];
    for (int x = 0; x < SIDE; x++)
        across[x] = (float)pow(ty_min(fabs(x - centre.x), SIDE - fabs(x - centre.x)) * per_cell, 2);
    for (int z = z0 - half; z <= z0 + half; z++)
        for (int y = y0 - half; y <= y0 + half; y++) {
            float aside =
                (float)(pow((y - centre.y) * per_cell, 2) + pow((z - centre.z) * per_cell, 2));
            float *row = squares + ((z + SIDE) % SIDE * SIDE + (y + SIDE) % SIDE) * SIDE;
            if (aside >= reach * reach)
                continue;
            TY_VECTORISE
            for (int x = 0; x < SIDE; x++)
                row[x] = row[x] < across[x] + aside ? row[x] : across[x] + aside;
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

static const uint8_t *periodic_copy(ty_arena *arena, const float *values)
{
    uint8_t *bytes = TY_NEW_ARRAY(arena, uint8_t, (size_t)(SIDE + 1) * (SIDE + 1) * (SIDE + 1)),
            *next = bytes;
    for (int z = 0; z <= SIDE; z++)
        for (int y = 0; y <= SIDE; y++)
            for (int x = 0; x <= SIDE; x++)
                *next++ =
                    (uint8_t)(values[(z % SIDE * SIDE + y % SIDE) * SIDE + x % SIDE] * UINT8_MAX +
                              0.5f);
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

    ty_range all = {INFINITY, -INFINITY};
    for (int i = 0; i < VOXELS; i++)
        all = ty_range_join(all, (ty_range){values[i], values[i]});
    for (int i = 0; i < VOXELS; i++)
        values[i] =
            (float)(int)((values[i] - all.low) / ty_range_width(all) * UINT8_MAX + 0.5) / UINT8_MAX;
    ty_grid grid = {.size = {SIDE, SIDE, SIDE},
                    .values = values,
                    .noise_cell = (float)SIDE / TY_BILLOWS_PERIOD,
                    periodic_copy(arena, values)};
    return TY_CLONE(arena, &grid);
}
