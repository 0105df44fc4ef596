/* Ambient light: all that reaches a point of a medium, but for the lamps' own beams. It is found
 * before the picture is begun (see render/diffuse), and only read here.
 *
 * It is kept to first order in direction: the radiance that travels along d is mean + flow . d. */
#ifndef TY_RENDER_MEDIA_AMBIENCE_H
#define TY_RENDER_MEDIA_AMBIENCE_H

#include "base/simd.h"
#include "render/lamp.h"
#include "render/media/chart.h"
#include "render/tone.h"

typedef struct ty_moments {
    ty_tone mean, flow[3];
} ty_moments;

/* Values stand at the centres of its cells, with y running fastest, then x, then z. */
typedef struct ty_ambient_grid {
    ty_box box;
    int size[3];
    ty_vec3 per_cell;

    /* It counts in full within this box, and gives way to a coarser grid over `1 / per_fade`. */
    ty_box core;
    double per_fade;

    /* Flow is along the world's axes. All is multiplied by a weight for interpolation, which is the
     * mean's last lane: the light in a cloud's skin is not that of the clear air beside it. */
    ty_moments *cells;
} ty_ambient_grid;

enum { TY_AIR_ROWS = 24, TY_AIR_COLUMNS = 96 };

/* The flow is up * (the zenith) + sunward * (the direction to the sun). */
typedef struct ty_air_cell {
    ty_tone mean, up, sunward;
} ty_air_cell;

typedef struct ty_air_sun {
    const ty_lamp *lamp;
    ty_tone color;
} ty_air_sun;

/* A planet's air. Rows are even in the square root of the height, and columns in ty_air_squeeze()
 * of the sun's zenith cosine. */
typedef struct ty_air {
    ty_vec3 centre;
    double ground, thickness;
    float first_column, per_column;
    TY_LIST(ty_air_sun) suns;
    ty_air_cell sunlit[TY_AIR_ROWS][TY_AIR_COLUMNS]; /* By a white sun. */
    ty_air_cell steady[TY_AIR_ROWS];                 /* By the background, and by its own glow. */
} ty_air;

/* Columns crowd within about this cosine of sunset. */
#define TY_AIR_BEND 0.25f

TY_INLINE ty_octet ty_air_squeeze(ty_octet cosine)
{
    return cosine / (ty_octet_abs(cosine) + TY_AIR_BEND);
}

/* One of the two is set, once it has been solved. */
typedef struct ty_ambience {
    const ty_air *air;
    ty_chart chart;
    TY_LIST(ty_ambient_grid) grids; /* Coarsest first. The first one serves beyond its box too. */
} ty_ambience;

static inline bool ty_ambience_is_solved(const ty_ambience *ambience)
{
    return ambience->air || ambience->grids.count > 0;
}

/* At a panel's nodes: the mean, and the flow towards the start of the ray. */
typedef struct ty_ambient {
    ty_octet mean[3], flow[3];
} ty_ambient;

/* `direction` is the ray's. Nodes without their bit in `wanted` may be given 0. */
void TY_KERNEL(ty_ambience_read)(const ty_ambience *ambience, const ty_nodes *nodes,
                                 unsigned wanted, ty_vec3 direction, ty_ambient *found);

#endif
