/* The walks that are in progress, which are private to the parts of walk.h. They all take a flight,
 * then all meet what ends it, and then all sample a light (Laine, Karras and Aila 2013). */
#ifndef TY_RENDER_WALK_WAVEFRONT_H
#define TY_RENDER_WALK_WAVEFRONT_H

#include <float.h>

#include "render/stream/shadows.h"
#include "render/stream/surface_hits.h"
#include "render/stream/track.h"
#include "render/walk/walker.h"

/* Russian roulette applies to a walk below this weight. */
#define TY_LEAST_WALK_WEIGHT 0.6f

/* Below this mean cosine to its first direction, a walk has nearly forgotten that. */
#define TY_DEEP_MEMORY 0.5f

typedef enum ty_walk_flag {
    /* It left a surface diffusely, and collects only the light of multiply scattering media. */
    TY_WALK_MEDIA_ONLY = 1 << 0,
    TY_WALK_DARK = 1 << 1, /* No light has reached it yet. */
    /* The clear sky's light along its ray is in the score, so it seeks only the difference. */
    TY_WALK_RELATIVE = 1 << 2,
    TY_WALK_DEEP = 1 << 3,    /* It has forgotten its direction in its home. */
    TY_WALK_IN_SOLID = 1 << 4 /* It is in an interior that holds no media. */
} ty_walk_flag;

/* Eight walks, but for their rays. */
typedef struct ty_walk_packet {
    ty_vec8 weight;    /* Black once it has ended. */
    ty_float8 share;   /* Of the first walk's weight, once that has been split. */
    ty_float8 memory;  /* The mean cosine between its first direction and its present one. */
    ty_float8 forward; /* The part of what it finds that is TY_SCORE_FORWARD. */
    ty_float8 decay;   /* That of its start. */
    ty_float8 width;   /* Of its next flight; see walk_medium.h. */
    ty_float8 deepest; /* The radius of its largest sphere step. */
    ty_int32x8 number; /* Of its start and its score. */
    ty_int32x8 seed, events, flags;
    ty_int32x8 home; /* The number of the voxels' medium that it started in; -1 for none, or after a
                        surface. */
    ty_int32x8 inside; /* An index into the wavefront's `interiors`. */
    ty_int32x8 surface_group;
} ty_walk_packet;

/* What ends a flight, unless it is a volume. */
enum { TY_FLIGHT_ESCAPES = -1, TY_FLIGHT_HITS = -2 };

typedef struct ty_flight_packet {
    ty_float8 distance;
    ty_int32x8 end; /* A volume's index in their list, or one of the above. */
    /* As in ty_packet_track. `exit` is from all the volumes but the eye's own air. */
    ty_int32x8 cell;
    ty_float8 exit;
    ty_float8 open; /* From where the clear sky holds along the ray; INFINITY if it never does. */
    ty_int32x8
        hit; /* Where the simple solids are unsure, a place in the wavefront's `hits`; else 0. */
    ty_simple_hits simple;
} ty_flight_packet;

/* The light that eight walks are to get, if nothing is in the way. */
typedef struct ty_pending_light {
    ty_vec8 light;
    ty_float8 forward; /* The part of it that is TY_SCORE_FORWARD. */
    ty_int32x8 part;   /* That of the rest. */
} ty_pending_light;

typedef struct ty_walk_set {
    _Alignas(64) ty_ray_packet rays[TY_STREAM_PACKETS];
    ty_walk_packet walks[TY_STREAM_PACKETS];
    ty_flight_packet flights[TY_STREAM_PACKETS];
} ty_walk_set;

typedef struct ty_wavefront {
    ty_walker *walker;
    const ty_stream_scene *scene;
    const ty_walk_start *starts;
    ty_walk_score *scores;

    /* Sorting moves the walks from one of these sets to the other. */
    ty_walk_set sets[2], *spare;

    size_t count; /* Of the packets. */
    ty_ray_packet *rays;
    ty_walk_packet *walks;
    ty_flight_packet *flights;
    ty_hit hits[TY_STREAM_RAYS + 1]; /* Of the rays that were cast singly. */
    ty_packet_track tracks[TY_STREAM_PACKETS];
    ty_ray_packet shadow_rays[TY_STREAM_PACKETS];
    ty_shadow_packet shadows[TY_STREAM_PACKETS];
    ty_pending_light pending[TY_STREAM_PACKETS];

    /* Walks that wait for room. */
    TY_LIST(ty_ray_packet) waiting_rays;
    TY_LIST(ty_walk_packet) waiting_walks;

    TY_LIST(const ty_interior_stack *) interiors; /* The first is NULL. */
    ty_float8 *light_weights;                     /* Room for each light. */
} ty_wavefront;

static inline void ty_wavefront_use(ty_wavefront *front, ty_walk_set *set)
{
    front->rays = set->rays, front->walks = set->walks, front->flights = set->flights;
    front->spare = &front->sets[set == front->sets];
}

TY_INLINE ty_int32x8 ty_walks_have(const ty_walk_packet *walks, ty_walk_flag flag)
{
    return (walks->flags & (int32_t)flag) != 0;
}

TY_INLINE ty_int32x8 ty_walks_live(const ty_walk_packet *walks)
{
    ty_float8 norm = ty_vec8_norm(walks->weight);
    return (norm > 0) & (norm < INFINITY);
}

/* The walks that take a medium's emission and single scattering. A surface gets none from one that
 * scatters only once. */
TY_INLINE ty_int32x8 ty_walks_lit_by(const ty_walk_packet *walks, const ty_walk_medium *medium)
{
    return medium->medium->orders == TY_ORDERS_ONE ? ~ty_walks_have(walks, TY_WALK_MEDIA_ONLY)
                                                   : ty_int32x8_all(-1);
}

/* The `width` of their rays. Only a walk that has just left its own voxels needs the finest. */
TY_INLINE ty_float8 ty_walks_ray_width(const ty_walk_packet *walks)
{
    return walks->width + ty_float8_keep(walks->home < 0, ty_float8_all(FLT_MIN));
}

/* What the random numbers of one step are for. Each volume has one of its own after these, as has
 * each of its media. */
typedef enum ty_draw {
    TY_DRAW_TURN,
    TY_DRAW_AZIMUTH,
    TY_DRAW_OUTCOME,
    TY_DRAW_LIGHT,
    TY_DRAW_GLOW,
    TY_DRAW_SHADOW,
    TY_DRAW_ROULETTE,
    TY_DRAW_LONG_WALK,
    TY_DRAW_FAINT_LIGHT,
    TY_DRAW_VOLUMES
} ty_draw;

typedef uint32_t ty_uint32x8 __attribute__((vector_size(32)));

/* Uniform in (0, 1). The hash is Wellons's "triple32" (2018). */
TY_INLINE ty_float8 ty_random8(ty_int32x8 seeds, ty_int32x8 steps, unsigned draw)
{
    ty_uint32x8 x = (ty_uint32x8)seeds + (ty_uint32x8)steps * 0x9e3779b9u + draw * 0x632be5abu;
    x = (x ^ x >> 17) * 0xed5ad4bbu;
    x = (x ^ x >> 11) * 0xac4c1b51u;
    x = (x ^ x >> 15) * 0x31848babu;
    return ty_float8_of_ints((ty_int32x8)(x >> 8 | 1)) * 0x1p-24f;
}

TY_INLINE ty_float8 ty_walks_random(const ty_walk_packet *walks, unsigned draw)
{
    return ty_random8(walks->seed, walks->events, draw);
}

/* For the steps that one walk takes by itself. */
static inline ty_rng ty_walk_rng(const ty_walk_packet *walks, unsigned lane)
{
    return ty_rng_seed((uint64_t)(uint32_t)walks->seed[lane] << 32 | (uint32_t)walks->events[lane]);
}

/* After this many events, a walk's survival probability falls as their number to the power -1.5. So
 * the mean cost is finite even in an endless medium that absorbs nothing. */
enum { TY_LONG_WALK = 4096 };

/* The probability that such a long walk goes on after one more event. */
TY_INLINE ty_float8 ty_long_walk_survival(ty_int32x8 events)
{
    return 1 - 1.5f / ty_float8_of_ints(events);
}

/* ty_roulette() in some lanes. */
TY_INLINE void ty_walks_roulette(ty_walk_packet *walks, ty_int32x8 lanes, ty_float8 least)
{
    ty_float8 peak = ty_vec8_peak(walks->weight);
    lanes &= peak < least;
    if (!ty_mask_bits(lanes))
        return;
    ty_float8 gain =
        ty_float8_keep(ty_walks_random(walks, TY_DRAW_ROULETTE) * least < peak, least / peak);
    walks->weight = ty_vec8_pick(lanes, ty_vec8_scale(walks->weight, gain), walks->weight);
}

/* Sets the state of walks that a surface has scattered diffusely. */
TY_INLINE void ty_walks_leave_diffusely(ty_walk_packet *walks, ty_int32x8 lanes)
{
    walks->flags |= lanes & TY_WALK_MEDIA_ONLY;
    walks->home |= lanes;
    walks->memory = ty_float8_pick(lanes, ty_float8_all(0.5f), walks->memory);
    walks->width = ty_float8_keep(~lanes, walks->width);
}

/* Adds light to one part of a walk's score. */
TY_INLINE void ty_walk_add(const ty_wavefront *front, const ty_walk_packet *walks, unsigned lane,
                           int part, ty_rgba light)
{
    front->scores[walks->number[lane]].parts[part] += light * walks->share[lane];
}

/* The part for what the walks' homes give them, apart from TY_SCORE_FORWARD. */
TY_INLINE ty_int32x8 ty_walks_home_part(const ty_walk_packet *walks)
{
    return TY_SCORE_DIFFUSE - ty_walks_have(walks, TY_WALK_DEEP);
}

static inline void ty_walk_set_inside(ty_wavefront *front, ty_walk_packet *walks, unsigned lane,
                                      const ty_interior_stack *inside)
{
    if (inside && inside != front->interiors.items[front->interiors.count - 1])
        TY_PUSH(front->walker->stream->tracer->arena, front->interiors) = inside;
    walks->inside[lane] = inside ? (int32_t)front->interiors.count - 1 : 0;
    walks->flags[lane] = (walks->flags[lane] & ~TY_WALK_IN_SOLID) |
                         (ty_interior_stack_is_clear(inside) ? 0 : TY_WALK_IN_SOLID);
}

#endif
