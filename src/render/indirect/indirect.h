/* The light that reaches a spot by way of other places on surfaces: radiosity, and the light from
 * beneath a translucent surface. Each is a mean over random paths, which stations take for all the
 * spots about them. The path tracer has no stations, and takes it at every spot. */
#ifndef TY_RENDER_INDIRECT_INDIRECT_H
#define TY_RENDER_INDIRECT_INDIRECT_H

#include "render/indirect/populate.h"
#include "render/indirect/skylight.h"

typedef struct ty_indirect ty_indirect;

/* A sum over paths. */
typedef struct ty_path_accumulator {
    ty_rgba light;
    ty_rgba turning[3]; /* How the light changes as the normal tilts along each axis. */
    double squares;     /* Of the paths' greys. */
    double nearness;    /* Of what the light depends on. */
    int count;
} ty_path_accumulator;

typedef struct ty_indirect_method {
    const char *pass;
    bool (*wants)(const ty_tracer *tracer, ty_record_request *wish);

    /* Adds one path, which starts in a direction that is spread by the cosine about the normal. */
    void (*follow)(ty_tracer *helper, const ty_record_request *wish, ty_vec3 direction,
                   ty_path_accumulator *harvest);

    double reach;   /* A station's radius, over the distance that the nearness stands for. */
    bool is_hinted; /* By the `count` of radiosity. */
} ty_indirect_method;

/* `media` and `skylight` may be NULL. */
const ty_indirect *ty_indirect_solve(ty_arena *arena, const ty_render_scene *scene, ty_media *media,
                                     const ty_skylight *skylight, ty_pool *pool,
                                     const ty_indirect_method *method);

/* What a white surface with this normal would send back. Returns false if the spot wants none. */
bool ty_indirect_at(const ty_indirect *indirect, ty_worker *worker, ty_tracer *tracer,
                    const ty_ray_state *state, const ty_surface_interaction *spot, ty_vec3 normal,
                    ty_rgba *light);

extern const ty_indirect_method ty_radiosity, ty_subsurface;

/* How much of a layer's diffuse light goes beneath its surface: none where that would not show. */
float ty_subsurface_share(const ty_render_scene *scene, const ty_layer *layer, ty_vec3 point);

#endif
