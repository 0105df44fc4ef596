/* The tables of functions through which a tracer reaches media, sky light and indirect light.
 *
 * Each belongs to one thread. A table whose `context` is NULL is absent and is never called. */
#ifndef TY_RENDER_SURFACE_HOOKS_H
#define TY_RENDER_SURFACE_HOOKS_H

#include "render/scene/segment.h"
#include "render/surface/pixel_block.h"
#include "render/surface/ray_state.h"

typedef struct ty_tracer ty_tracer;

/* Participating media, as one integrator computes them. */
typedef struct ty_tracer_media {
    void *context;

    /* Integrates the media along a segment, which lies within the interiors `inside`. */
    ty_segment_radiance (*integrate)(void *context, ty_tracer *tracer, const ty_segment *segment,
                                     const ty_interior_stack *inside);

    /* The transmittance from a light, given by its index in the scene, to a point on a surface. */
    ty_rgb (*transmittance)(void *context, ty_tracer *tracer, size_t light, ty_vec3 point);

    /* The same two for some pixels of a block. Both may be NULL. They return false, and
     * store nothing, if no medium could be in the way. */
    bool (*integrate_block)(void *context, const ty_pixel_block *block, ty_block_mask pixels,
                            ty_block_radiance *integrals);
    bool (*block_transmittance)(void *context, size_t light, const ty_pixel_block *block,
                                ty_block_mask pixels, ty_block_colors *found);

    /* The light from multiply scattering media that the surface just shaded reflects. It is NULL if
     * that light comes from ty_tracer_skylight. */
    ty_rgba (*reflected)(void *context, ty_tracer *tracer, const ty_ray_state *state,
                         const ty_hit *hit);

    /* The radiance that the media of one layer add to a segment. It may be NULL. */
    ty_rgb (*integrate_layer)(void *context, ty_tracer *tracer, const ty_segment *segment,
                              const ty_interior_stack *inside, unsigned layer);

    /* Called before the ray of an AOV is traced at (x, y) in the picture. It may be NULL. */
    void (*begin_aov)(void *context, ty_tracer *tracer, double x, double y);

    /* The results are Monte Carlo estimates, so a low transmittance is no reason to end a ray. */
    bool is_stochastic;
} ty_tracer_media;

/* What one layer of the picture shows of a segment's media and fog. */
typedef struct ty_layer_segment {
    ty_rgba light;        /* Its radiance, and in the last lane its alpha. */
    ty_rgb transmittance; /* Of the media and fog of all layers. */
} ty_layer_segment;

/* Takes the place of media and fog on camera rays, up to their first reflection. */
typedef struct ty_tracer_layer {
    void *context;
    ty_layer_segment (*integrate)(void *context, ty_tracer *tracer, const ty_segment *segment,
                                  const ty_interior_stack *inside);
} ty_tracer_layer;

typedef struct ty_irradiance {
    /* The vector irradiance over pi, for each channel, so that it serves nearby normals too. */
    ty_rgba along[3];
} ty_irradiance;

/* The radiance that a white Lambertian surface with this normal reflects. */
static inline ty_rgba ty_irradiance_on(const ty_irradiance *light, ty_vec3 normal)
{
    ty_rgba sum = light->along[0] * (float)normal.x + light->along[1] * (float)normal.y +
                  light->along[2] * (float)normal.z;
    return (ty_rgba){ty_maxf(sum[0], 0), ty_maxf(sum[1], 0), ty_maxf(sum[2], 0)};
}

/* The light that multiply scattering media cast on surfaces. */
typedef struct ty_tracer_skylight {
    void *context;
    ty_irradiance (*irradiance)(void *context, ty_tracer *tracer, const ty_ray_state *state,
                                const ty_surface_interaction *interaction);
    /* Adds the radiance that white Lambertian surfaces reflect of it, for some pixels of a block.
     */
    void (*add_to_block)(void *context, const ty_pixel_block *block, ty_block_mask pixels,
                         ty_block_colors *sums);
} ty_tracer_skylight;

/* The light of media, fog and sky that a layer with waves mirrors to a camera ray. */
typedef struct ty_tracer_mirrored_sky {
    void *context;

    /* Stores it for each of the samples, or returns false if it is not known there. */
    bool (*radiance)(void *context, ty_tracer *tracer, const ty_ray_state *state,
                     const ty_layer *layer, const ty_facet_samples *samples,
                     ty_rgba found[TY_LANES]);
} ty_tracer_mirrored_sky;

/* Light that comes by way of other surfaces: radiosity, caustics and subsurface scattering. */
typedef struct ty_tracer_indirect {
    void *context;

    /* The part that the tracer's layers reflect, given their total diffuse albedo. It sets their
     * `subsurface_fraction`. */
    ty_rgba (*reflected)(void *context, ty_tracer *tracer, const ty_ray_state *state,
                         const ty_surface_interaction *interaction, ty_rgba albedo);

    /* The part that the media of some layers, with a bit for each, scatter along a segment. It may
     * be NULL. */
    ty_rgb (*in_scattered)(void *context, const ty_segment *segment, uint64_t layers);
} ty_tracer_indirect;

struct ty_shadow_query;

/* Takes the light that a surface would reflect of each light if nothing were in the way. Shading
 * then leaves it out. */
typedef struct ty_tracer_deferred_lights {
    void *context;
    void (*take)(void *context, const struct ty_shadow_query *query, ty_rgba reflected);
} ty_tracer_deferred_lights;

/* Traces whole blocks of pinhole rays, where that is faster. */
typedef struct ty_tracer_blocks {
    void *context;

    /* Stores the radiance of some of the wanted pixels of the block that starts at (x, y), and
     * returns those. Which they are does not depend on the others that are wanted. */
    ty_block_mask (*trace)(void *context, int x, int y, ty_block_mask wanted,
                           ty_rgba radiance[TY_BLOCK_PIXELS]);
} ty_tracer_blocks;

/* Is told of each diffuse surface that a tracer meets in the mode TY_TRACE_UNLIT. */
typedef struct ty_tracer_observer {
    void *context;
    void (*visit)(void *context, ty_tracer *tracer, const ty_ray_state *state,
                  const ty_surface_interaction *interaction);
} ty_tracer_observer;

#endif
