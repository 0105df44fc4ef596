/* A walk in progress, which is private to the parts of walk.h. */
#ifndef TY_RENDER_WALK_WALK_STATE_H
#define TY_RENDER_WALK_WALK_STATE_H

#include "render/sampling/bounce.h"
#include "render/walk/voxel_cursor.h"
#include "render/walk/walk_score.h"
#include "render/walk/walk_start.h"

/* Russian roulette applies to a walk below this weight. */
#define TY_LEAST_WALK_WEIGHT 0.3f

/* After this many events, a walk's survival probability falls as their number to the power -1.5. So
 * the mean cost is finite even in an endless medium that absorbs nothing. */
enum { TY_LONG_WALK = 4096 };

typedef struct ty_walk {
    ty_walker *walker;
    const ty_walk_start *start;
    const ty_walk_medium *home; /* See ty_walk_score; NULL once the walk has met a surface. */
    ty_walk_score score;

    ty_ray_state state;

    ty_rgba weight;
    uint64_t seed;
    ty_rng rng;
    unsigned events;
    float share;   /* Of the first walk's weight, once that has been split. */
    float deepest; /* The radius of its largest sphere step. */
    ty_voxel_cursor cursor;
    float rate; /* Of collisions where the next flight starts; 0 if it is likely to be long. */

    float memory;   /* The mean cosine between its first direction and its present one. */
    float unturned; /* The probability that only forward peaks have turned it. */

    float width; /* Of its next flight; see walk_medium.h. */

    /* It left a surface diffusely, and collects only the light of multiply scattering media. */
    bool media_only;

    bool is_dark; /* No light has reached it yet. */

    /* The clear sky's light along its ray is in the score, so it seeks only the difference. */
    bool is_relative;
} ty_walk;

/* The random numbers of one step. Event n is step n, and the flight after it is step -(n + 1). */
static inline ty_rng ty_walk_rng(const ty_walk *self, int64_t step)
{
    const uint64_t stride = 0xd1b54a32d192ed03u;
    return (ty_rng){self->seed + stride * (uint64_t)step};
}

static inline void ty_walk_next_event(ty_walk *self)
{
    self->rng = ty_walk_rng(self, ++self->events);
    if (self->events > TY_LONG_WALK) {
        float survival = 1 - 1.5f / (float)self->events;
        self->weight *= ty_rng_unit(&self->rng) < survival ? 1 / survival : 0;
    }
}

static inline ty_walk_vertex ty_walk_vertex_at(const ty_walk *self, const ty_walk_medium *medium,
                                               ty_vec3 point)
{
    return (ty_walk_vertex){{point, self->state.ray.direction},
                            medium->medium,
                            .surface_group = self->start->surface_group};
}

#endif
