/* Random walks through the volumes and off the scene's real surfaces. They find the same light as
 * the path tracer's, many times sooner.
 *
 * Each step draws its random numbers afresh from the walk's seed. So a walk through a scene that
 * has changed a little keeps its course, and frames share their noise. */
#ifndef TY_RENDER_WALK_WALK_H
#define TY_RENDER_WALK_WALK_H

#include "render/walk/walker.h"

/* The light that a walk finds, by where it found it. The first three are found only by a walk that
 * starts in voxels, and are what their own medium scatters of the lights, or emits. */
typedef struct ty_walk_score {
    ty_rgba forward; /* Light that forward peaks alone have turned on its way. */
    ty_rgba diffuse; /* The rest of that, until the walk has nearly forgotten its direction. */
    ty_rgba deep;    /* The rest, from then on. */
    ty_rgba sunlit;  /* Any other that came from the suns of the clear sky. */
    ty_rgba other;

    /* The collision at which it forgot its direction, and its weight there; black if it did not. */
    ty_vec3 deep_point;
    ty_rgba deep_weight;
} ty_walk_score;

typedef struct ty_walk_start {
    ty_ray ray; /* In a medium, it goes on from the eye's ray. From a surface, it is the normal. */
    const ty_walk_medium *medium; /* NULL on a surface. */
    const ty_interior_stack *inside;
    unsigned surface_group; /* As for ty_light_shines_on(). */
    uint64_t seed;
    double turn[2]; /* Chooses the first direction. */
} ty_walk_start;

/* What a unit of scattering sends to the eye, but for light that comes straight from the lights. */
ty_walk_score ty_walk_from_medium(ty_walker *walker, const ty_walk_start *start);

/* The first ray of a walk from a surface, and its weight for a white, diffuse one. */
typedef struct ty_first_ray {
    ty_ray ray;
    float weight;
} ty_first_ray;

ty_first_ray ty_walk_first_ray(const ty_walker *walker, const ty_walk_start *start);

/* The radiance of multiply scattering media that comes along that ray. */
ty_rgba ty_walk_from_surface(ty_walker *walker, const ty_walk_start *start, const ty_ray *ray);

#endif
