/* The indirect light that a station holds, and how stations share it. */
#ifndef TY_RENDER_INDIRECT_GLOW_H
#define TY_RENDER_INDIRECT_GLOW_H

#include "base/pool.h"
#include "render/indirect/station.h"
#include "render/tone.h"

typedef struct ty_glow {
    ty_tone light;
    ty_tone turning[3]; /* How the light changes as the normal tilts along each axis. */
    float count;        /* Of the paths that it is the mean of. */
    float variance;     /* Of its grey. */
} ty_glow;

ty_tone ty_glow_tilted(const ty_glow *glow, ty_vec3 tilt);

/* Averages each station's glow with those of its neighbours, as far as noise explains their
 * differences. So blotches go, and a real edge stays. */
void ty_glows_pool(ty_arena *arena, ty_pool *pool, ty_stations *stations);

/* The light for a bumped normal. Returns false if no station reaches the asker. */
bool ty_glows_blend(const ty_stations *stations, const ty_asker *asker, ty_vec3 normal,
                    ty_tone *light);

#endif
