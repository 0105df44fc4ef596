/* A segment that the camera sees, cut into stretches over which little changes. They give its
 * transmittance, and tell where its paths should start. */
#ifndef TY_RENDER_PATH_PIECEWISE_SEGMENT_H
#define TY_RENDER_PATH_PIECEWISE_SEGMENT_H

#include "render/path/direct_lighting.h"

/* One medium in one stretch. */
typedef struct ty_segment_medium {
    const ty_path_medium *matter;
    ty_majorant_segment leg;
    ty_rgba mean; /* About its density. */
} ty_segment_medium;

typedef struct ty_piecewise_segment {
    ty_range along;
    ty_rgba seen; /* The transmittance up to it. */
    const ty_segment_medium *presences;
    size_t count;

    /* About how much it adds to the glow by emission and unshadowed lights, and how much it would
     * in even light. The second is above 0. */
    double lit, bulk;
} ty_piecewise_segment;

typedef struct ty_piecewise_segments {
    TY_LIST(ty_piecewise_segment) list; /* Those that may glow, in order. */
    size_t most_presences;
    bool diffusing; /* Some presence is. */
    ty_rgba transmittance;
    ty_rgb haze; /* The glow of analytic fog before the media, where they hide what is behind. */
} ty_piecewise_segments;

/* The result is in the scratch arena. Its noise falls as `path_count` rises. */
ty_piecewise_segments ty_piecewise_segments_find(ty_paths *paths, const ty_segment *segment,
                                                 int path_count);

/* The transmittance from the ray's origin to a distance within the stretch. */
ty_rgba ty_piecewise_segment_seen(ty_paths *paths, const ty_piecewise_segment *stretch,
                                  const ty_ray *ray, double t);

#endif
