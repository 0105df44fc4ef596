/* A segment that the camera sees, cut into pieces over which little changes. They give its
 * transmittance, and the importance by which its paths are started. */
#ifndef TY_RENDER_PATH_PIECEWISE_SEGMENT_H
#define TY_RENDER_PATH_PIECEWISE_SEGMENT_H

#include "render/path/direct_lighting.h"

/* One medium in one piece. */
typedef struct ty_segment_medium {
    const ty_path_medium *path_medium;
    ty_majorant_segment majorant;
    ty_rgba mean; /* An estimate of its mean density. */
} ty_segment_medium;

typedef struct ty_segment_piece {
    ty_range along;
    ty_rgba transmittance; /* From the ray's origin to its start. */
    const ty_segment_medium *media;
    size_t count;

    /* Estimates of the radiance that it adds: `lit` by emission and unshadowed lights, and `bulk`
     * under uniform light. `bulk` is above 0. */
    double lit, bulk;
} ty_segment_piece;

typedef struct ty_piecewise_segment {
    TY_LIST(ty_segment_piece) list; /* The pieces that may add radiance, in order. */
    ty_light_set lights;            /* All that may shine on them. */
    size_t most_media;
    bool multiple_scattering; /* Some medium scatters more than once. */
    ty_rgba transmittance;

    /* The radiance of fog in front of the media, where they hide what is behind. */
    ty_rgb fog;
} ty_piecewise_segment;

/* The result is in the scratch arena. Its noise falls as `path_count` rises. */
ty_piecewise_segment ty_piecewise_segment_make(ty_paths *paths, const ty_segment *segment,
                                               int path_count);

/* Estimates the transmittance from the ray's origin to a distance within the piece. */
ty_rgba ty_segment_piece_transmittance(ty_paths *paths, const ty_segment_piece *piece,
                                       const ty_ray *ray, double t);

#endif
