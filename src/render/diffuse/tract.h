/* Diffusing vessels that share their ambient grids, and the chart that suits them. */
#ifndef TY_RENDER_DIFFUSE_TRACT_H
#define TY_RENDER_DIFFUSE_TRACT_H

#include "render/diffuse/scout.h"

/* The places where the camera sees into a tract with pixels of about 2^octave. */
typedef struct ty_sighting_band {
    int octave;
    ty_box box;
} ty_sighting_band;

typedef struct ty_tract {
    ty_ambience ambience; /* First, so that a volume's leads to its tract. */
    ty_box bounds;        /* In the chart, and finite. */
    double content;       /* The volume of its vessels' boxes. */
    bool open;            /* Other vessels may join it. */
    float gain;           /* The mean radiance that a white lamp's beam counts for. */

    /* What cascade.c learns and decides. */
    TY_LIST(ty_sighting_band) bands;
    double densest;             /* The largest extinction seen, as diffusion counts it. */
    double log_range, surfaces; /* Of the rays that end in it: the sum of their lengths' logs. */
    size_t planned;             /* Grids. */
} ty_tract;

typedef TY_LIST(ty_tract *) ty_tracts;

/* Puts every volume that needs an ambience in a tract. They are listed from the largest down. */
ty_tracts ty_tracts_find(ty_arena *arena, ty_media *media, const ty_scout *scout);

/* NULL if the volume is in none. */
static inline ty_tract *ty_tract_of(const ty_volume *volume)
{
    return volume->ambience && !volume->ambience->air ? (ty_tract *)volume->ambience : NULL;
}

static inline double ty_box_volume(ty_box box)
{
    ty_vec3 size = ty_box_size(box);
    return size.x * size.y * size.z;
}

#endif
