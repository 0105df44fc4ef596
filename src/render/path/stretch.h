/* A segment that the camera sees, cut into stretches over which little changes. They give its
 * transmittance, and tell where its paths should start. */
#ifndef TY_RENDER_PATH_STRETCH_H
#define TY_RENDER_PATH_STRETCH_H

#include "render/path/lamplight.h"

/* One volume in one stretch. */
typedef struct ty_presence {
    const ty_matter *matter;
    ty_leg leg;
    ty_tone mean; /* About its density. */
} ty_presence;

typedef struct ty_stretch {
    ty_range along;
    ty_tone seen; /* The transmittance up to it. */
    const ty_presence *presences;
    size_t count;

    /* About how much it adds to the glow by emission and unshadowed lamps, and how much it would in
     * even light. The second is above 0. */
    double lit, bulk;
} ty_stretch;

typedef struct ty_stretches {
    TY_LIST(ty_stretch) list; /* Those that may glow, in order. */
    size_t most_presences;
    bool diffusing; /* Some presence is. */
    ty_tone transmittance;
    ty_rgb haze; /* The glow of analytic fog before the media, where they hide what is behind. */
} ty_stretches;

/* The result is in the scratch arena. Its noise falls as `path_count` rises. */
ty_stretches ty_stretches_find(ty_paths *paths, const ty_segment *segment, int path_count);

/* The transmittance from the ray's origin to a distance within the stretch. */
ty_tone ty_stretch_seen(ty_paths *paths, const ty_stretch *stretch, const ty_ray *ray, double t);

#endif
