#include "medium/density_cache.h"

enum {
    SIDE = TY_BRICK_NODES + 2, /* With an apron, to judge the outermost nodes by. */
    PADDED_PLANE = (SIDE * SIDE + TY_BATCH_STEP - 1) / TY_BATCH_STEP * TY_BATCH_STEP,
    MOST_BRICKS = 40, /* Along each axis. */
};

/* A field that takes fewer nanoseconds a point is as quick to evaluate as to look up. */
static const double least_cost = 30;

/* A brick pays if it is this many pixels across: the lattice then reads it some thousands of times.
 */
static const double least_pixels = 70;

static const ty_brick untrusted;

typedef struct oven {
    float samples[3][SIDE][PADDED_PLANE];
    bool rough[SIDE][SIDE][SIDE];
} oven;

static bool pays_at(const ty_media *media, double cell, ty_vec3 point)
{
    return TY_BRICK_CELLS * cell >=
           least_pixels * ty_camera_pixel_size(&media->scene->camera, point);
}

const ty_density_cache *ty_density_cache_create(ty_arena *arena, const ty_media *media,
                                                const ty_medium *medium)
{
    if (!medium->field || medium->profile || medium->container->aggregated ||
        ty_field_analyse(medium->field).cost < least_cost)
        return NULL;
    const ty_box *bounds = &medium->container->bounds;
    double cell = ty_min(medium->noisy ? medium->steps : medium->panel / 2, medium->thickness) /
                  TY_LANES,
           width = TY_BRICK_CELLS * cell;
    ty_vec3 nearest;
    for (int i = 0; i < 3; i++)
        nearest.at[i] = ty_clamp(media->sampling.eye.at[i], bounds->low.at[i], bounds->high.at[i]);
    if (!pays_at(media, cell, nearest))
        return NULL;

    ty_density_cache *density_cache = TY_NEW(arena, ty_density_cache);
    density_cache->cell = cell;
    for (int i = 0; i < 3; i++) {
        density_cache->size[i] =
            (int)ty_min(ceil((bounds->high.at[i] - bounds->low.at[i]) / width + 0.01), MOST_BRICKS);
        double reach = density_cache->size[i] * width;

        /* The grid keeps to whole bricks of the world's, so that a moving camera does not shift it.
         */
        double start = width * floor((nearest.at[i] - reach / 2) / width);
        density_cache->origin.at[i] =
            ty_max(ty_min(start, bounds->high.at[i] - reach), bounds->low.at[i] - 0.005 * width);
    }
    density_cache->bricks =
        ty_arena_alloc(arena,
                       (size_t)density_cache->size[0] * (size_t)density_cache->size[1] *
                           (size_t)density_cache->size[2],
                       sizeof *density_cache->bricks);
    return density_cache;
}

static void sample(oven *o, const ty_medium *medium, ty_vec3 corner)
{
    double x[PADDED_PLANE], y[PADDED_PLANE], z[PADDED_PLANE], cell = medium->density_cache->cell;
    for (int plane = 0; plane < SIDE; plane++) {
        for (int i = 0; i < PADDED_PLANE; i++) {
            int column = i % SIDE - 1, row = i / SIDE - 1;
            x[i] = corner.x + column * cell, y[i] = corner.y + row * cell,
            z[i] = corner.z + (plane - 1) * cell;
        }
        float *channels[] = {o->samples[0][plane], o->samples[1][plane], o->samples[2][plane]};
        ty_field_batch(medium->field, &(ty_points){x, y, z, PADDED_PLANE}, channels);
    }
}

/* Half way between nodes, a straight line is off by an eighth of the second difference. */
static void find_rough_nodes(oven *o, int channels, float tolerance)
{
    for (int c = 0; c < channels; c++)
        for (int z = 1; z < SIDE - 1; z++)
            for (int y = 1; y < SIDE - 1; y++)
                for (int x = 1; x < SIDE - 1; x++) {
                    int i = y * SIDE + x;
                    const float *own = &o->samples[c][z][i];
                    float bends =
                        fabsf(own[-1] + own[1] - 2 * *own) +
                        fabsf(own[-SIDE] + own[SIDE] - 2 * *own) +
                        fabsf(o->samples[c][z - 1][i] + o->samples[c][z + 1][i] - 2 * *own);
                    o->rough[z][y][x] |= !(bends / 8 <= 4 * tolerance * fabsf(*own));
                }
}

/* Returns whether any trusted cell holds something. */
static bool trust_cells(const oven *o, int channels, ty_brick *brick)
{
    bool holds = false;
    for (int cell = 0; cell < TY_BRICK_CELLS * TY_BRICK_CELLS * TY_BRICK_CELLS; cell++) {
        int x = cell % TY_BRICK_CELLS, y = cell / TY_BRICK_CELLS % TY_BRICK_CELLS,
            z = cell / (TY_BRICK_CELLS * TY_BRICK_CELLS);
        bool rough = false;
        for (int corner = 0; corner < 8; corner++)
            rough |= o->rough[z + 1 + corner / 4][y + 1 + corner / 2 % 2][x + 1 + corner % 2];
        brick->valid[z][y] |= (uint16_t)(!rough << x);
        for (int c = 0; c < channels; c++)
            holds |= !rough && o->samples[c][z + 1][(y + 1) * SIDE + x + 1] != 0;
    }
    return holds;
}

static const float *keep_values(ty_arena *arena, const oven *o, int channels)
{
    float *values = TY_NEW_ARRAY(arena, float,
                                 (size_t)channels *TY_BRICK_NODES *TY_BRICK_NODES *TY_BRICK_NODES),
          *next = values;
    for (int c = 0; c < channels; c++)
        for (int z = 1; z < SIDE - 1; z++)
            for (int y = 1; y < SIDE - 1; y++)
                for (int x = 1; x < SIDE - 1; x++)
                    *next++ = o->samples[c][z][y * SIDE + x];
    return values;
}

/* Two threads may bake the same brick at once; the results are equal, and either will do. */
static const ty_brick *publish(const ty_density_cache *density_cache, size_t index,
                               const ty_brick *brick)
{
    density_cache->bricks[index] = brick;
    return brick;
}

const ty_brick *ty_brick_bake(ty_media_cursor *cursor, const ty_medium *medium, size_t index)
{
    const ty_density_cache *density_cache = medium->density_cache;
    size_t columns = (size_t)density_cache->size[0], rows = (size_t)density_cache->size[1];
    size_t x = index % columns, y = index / columns % rows, z = index / columns / rows;
    double width = TY_BRICK_CELLS * density_cache->cell;
    ty_vec3 corner = ty_step(density_cache->origin, ty_vec((double)x, (double)y, (double)z), width);
    if (!pays_at(cursor->media, density_cache->cell, ty_step(corner, ty_vec(1, 1, 1), width / 2)))
        return publish(density_cache, index, &untrusted);

    ty_arena_mark mark = cursor->scratch->top;
    oven *o = TY_NEW(cursor->scratch, oven);
    ty_brick *brick = TY_NEW(&cursor->worker->persistent, ty_brick);
    sample(o, medium, corner);
    find_rough_nodes(o, medium->channels, (float)cursor->media->sampling.tolerance);
    if (trust_cells(o, medium->channels, brick))
        brick->values = keep_values(&cursor->worker->persistent, o, medium->channels);
    ty_arena_rewind(cursor->scratch, mark);
    cursor->counts.bricks++;
    return publish(density_cache, index, brick);
}
