#include "render/media/light_grid.h"

#include <string.h>

#include "render/media/chord.h"
#include "render/media/tile_table.h"

enum { FINEST_LEVEL = 12, COARSEST_LEVEL = -60 };

/* A point in a chart, with u and v in root cells, and the finest level that it may read. */
typedef struct spot {
    double u, v, depth;
    int16_t face, octave;
    int finest;
} spot;

/* A point in a tile, in cells. */
typedef struct footing {
    const ty_tile *tile;
    double u, v;
} footing;

/* These two are frexp() and ldexp() without the call. */
static int octave_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int)(bits >> 52 & 0x7ff) - 1022;
}

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool is_leaf_for(const ty_tile *tile, const spot *at)
{
    int level = tile->key.level;
    return level == at->finest || (level >= 0 && level < at->finest && !tile->coarse);
}

static footing stand(const ty_tile *tile, const spot *at)
{
    double scale = power_of_two(tile->key.level);
    return (footing){tile, at->u * scale - (double)(tile->key.u * TY_TILE_CELLS),
                     at->v * scale - (double)(tile->key.v * TY_TILE_CELLS)};
}

static bool serves(const footing *on, const spot *at)
{
    return ty_min(on->u, on->v) >= 0 && ty_max(on->u, on->v) < TY_TILE_CELLS &&
           on->tile->key.face == at->face && on->tile->key.octave == at->octave &&
           is_leaf_for(on->tile, at);
}

TY_INLINE ty_tile_key key_at(const ty_volume *volume, const ty_bulb *bulb, const spot *at,
                             int level)
{
    double scale = power_of_two(level) / TY_TILE_CELLS;
    return (ty_tile_key){volume->number,
                         bulb->number,
                         at->face,
                         at->octave,
                         level,
                         (int64_t)floor(at->u * scale),
                         (int64_t)floor(at->v * scale)};
}

/* A tile exists only below coarse ones, so one that is found at a guessed level saves the way down.
 */
static const ty_tile *descend(ty_media_cursor *cursor, const ty_volume *volume, const ty_bulb *bulb,
                              const spot *at, int guess)
{
    int level = at->finest < 0 ? at->finest : 0;
    const ty_tile *tile = NULL;
    for (guess = guess < at->finest ? guess : at->finest; guess > level && !tile; guess--) {
        ty_tile_key key = key_at(volume, bulb, at, guess);
        tile = ty_tile_find(cursor, &key);
    }
    while (!tile || !is_leaf_for(tile, at)) {
        ty_tile_key key = key_at(volume, bulb, at, tile ? tile->key.level + 1 : level);
        tile = ty_tile_at(cursor, volume, bulb, &key);
    }
    return tile;
}

/* The values at the corners of a cell, whose first is given. */
typedef float corners __attribute__((vector_size(16)));

TY_INLINE corners corners_at(const float *first, int channels)
{
    int below = TY_TILE_NODES * channels;
    return (corners){first[0], first[channels], first[below], first[below + channels]};
}

TY_INLINE float weigh(corners values, corners weights)
{
    values *= weights;
    return (values[0] + values[2]) + (values[1] + values[3]);
}

TY_INLINE void read_tile(const footing *on, double depth, int channels, float *columns)
{
    const ty_tile *tile = on->tile;
    int column = (int)ty_min(on->u, TY_TILE_CELLS - 1), row = (int)ty_min(on->v, TY_TILE_CELLS - 1);
    int ray = row * TY_TILE_NODES + column;
    float across = (float)(on->u - column), down = (float)(on->v - row);
    corners weights = (corners){1 - across, across, 1 - across, across} *
                      (corners){1 - down, 1 - down, down, down};
    if (tile->entries)
        depth -= tile->base + weigh(corners_at(tile->entries + ray, 1), weights);

    double w = ty_clamp((ty_tile_squeeze(tile, depth) - tile->start) * tile->per_plane, 0,
                        tile->last_plane - 1e-7);
    int plane = (int)w;
    const float *near = tile->values + tile->starts[plane] + ray * channels,
                *far = tile->values + tile->starts[plane + 1] + ray * channels;
    for (int c = 0; c < channels; c++) {
        corners a = corners_at(near + c, channels), b = corners_at(far + c, channels);
        columns[c * TY_OCTET] += weigh(a + (b - a) * (float)(w - plane), weights);
    }
}

/* Beyond the vessel nothing changes along a ray, so the octave that ends it serves from there on.
 * Returns how much larger than at the point a length across the ray is in the chart. */
static double chart_about_bulb(const ty_volume *volume, const ty_bulb *bulb, ty_vec3 point,
                               spot *at)
{
    ty_vec3 offset = ty_sub(point, bulb->position);
    double depth = ty_magnitude(offset);
    int axis = fabs(offset.x) == depth ? 0 : fabs(offset.y) == depth ? 1 : 2;
    bool behind = offset.at[axis] < 0;
    const ty_box *bounds = &volume->vessel->bounds;
    double end = behind ? bulb->position.at[axis] - bounds->low.at[axis]
                        : bounds->high.at[axis] - bulb->position.at[axis];
    at->face = (int16_t)(2 * axis + behind);
    at->octave = (int16_t)octave_of(ty_max(ty_min(depth, end), volume->panel / 8));
    at->depth = depth;
    double scale = power_of_two(at->octave) / ty_max(depth, 1e-100);
    at->u = offset.at[(axis + 1) % 3] * scale;
    at->v = offset.at[(axis + 2) % 3] * scale;
    return ty_min(scale, 2);
}

/* The points as a directional bulb charts them, and the least cell at each. */
typedef struct survey {
    double u[TY_OCTET], v[TY_OCTET], depth[TY_OCTET], least[TY_OCTET];
} survey;

TY_INLINE void take_survey(survey *restrict s, const ty_media_cursor *cursor, const ty_bulb *bulb,
                           const ty_nodes *points, int count)
{
    const ty_media *media = cursor->media;
    const ty_view *view = &media->stage->view;
    double pixels = media->finest_cell * cursor->blur, least = cursor->least_cell;
    const ty_vec3 *eye = &media->setting.eye;
    TY_EACH_RAY (i, count) {
        double x = points->x[i] - eye->x, y = points->y[i] - eye->y, z = points->z[i] - eye->z;
        s->u[i] = TY_DOT(bulb->across[0], x, y, z);
        s->v[i] = TY_DOT(bulb->across[1], x, y, z);
        s->depth[i] = TY_DOT(bulb->axis, x, y, z);
        s->least[i] = ty_max(
            pixels * (view->pixel_width + view->pixel_spread * sqrt(x * x + y * y + z * z)), least);
    }
}

void TY_KERNEL(ty_light_grid_add)(ty_media_cursor *cursor, const ty_volume *volume,
                                  const ty_bulb *bulb, const ty_nodes *points, unsigned wanted,
                                  ty_octet columns[3])
{
    survey s;
    if (wanted == 1)
        take_survey(&s, cursor, bulb, points, 1);
    else
        take_survey(&s, cursor, bulb, points, TY_OCTET);
    const ty_tile **recent =
        &cursor->tiles->recent[(volume->number * 7 + bulb->number) % TY_RECENT_TILES];
    if (*recent && ((*recent)->key.volume != volume->number || (*recent)->key.bulb != bulb->number))
        *recent = NULL;

    double per_cell = 1 / ty_tile_root_cell(volume);
    int finest = volume->noisy ? cursor->media->finest_noisy_level : FINEST_LEVEL;
    for (; wanted != 0; wanted &= wanted - 1) {
        int lane = __builtin_ctz(wanted);
        spot at = {.u = s.u[lane], .v = s.v[lane], .depth = s.depth[lane]};
        if (!bulb->lamp->directional)
            s.least[lane] *= chart_about_bulb(volume, bulb, ty_nodes_get(points, lane), &at);
        at.u *= per_cell;
        at.v *= per_cell;
        at.finest = -octave_of(s.least[lane] * per_cell);
        at.finest = at.finest < COARSEST_LEVEL ? COARSEST_LEVEL
                    : at.finest > finest       ? finest
                                               : at.finest;

        footing on = *recent ? stand(*recent, &at) : (footing){0};
        if (!on.tile || !serves(&on, &at)) {
            if (!((fabs(at.u) + fabs(at.v)) * power_of_two(at.finest) < 0x1p52))
                continue; /* Too far out for a double to tell cells apart. */
            on = stand(descend(cursor, volume, bulb, &at, on.tile ? on.tile->key.level : 0), &at);
            *recent = on.tile;
        }
        if (on.tile->values && volume->channels == 1)
            read_tile(&on, at.depth, 1, (float *)columns + lane);
        else if (on.tile->values)
            read_tile(&on, at.depth, 3, (float *)columns + lane);
        cursor->counts.lookups++;
    }
}
