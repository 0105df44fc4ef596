/* Subsurface scattering, by random walks through a medium whose albedo gives the object's
 * colour. */
#include <float.h>

#include "geometry/tolerance.h"
#include "render/indirect/indirect.h"
#include "render/surface/lighting.h"

enum { MOST_STEPS = 400 };

static const double usual_mm_per_unit = 10;

static ty_rgba free_paths_of(const ty_render_scene *scene, const ty_layer *layer)
{
    double unit = scene->graph->settings.mm_per_unit;
    ty_rgba paths =
        ty_rgba_of(&layer->finish->translucency) / (float)(unit > 0 ? unit : usual_mm_per_unit);
    float least = 1e-3f * ty_rgba_peak(paths);
    return (ty_rgba){fmaxf(paths[0], least), fmaxf(paths[1], least), fmaxf(paths[2], least), 1};
}

float ty_subsurface_fraction(const ty_render_scene *scene, const ty_layer *layer, ty_vec3 point)
{
    double pixels =
        ty_rgba_peak(free_paths_of(scene, layer)) / ty_camera_pixel_size(&scene->camera, point);
    return (float)ty_clamp(8 * pixels - 0.5, 0, 1);
}

static bool wants(const ty_tracer *tracer, ty_record_request *request)
{
    float most = 0;
    for (const ty_layer *layer = tracer->layers.items; layer < TY_END(tracer->layers); layer++) {
        float counts = ty_rgba_peak(ty_layer_albedo(layer)) *
                       ty_subsurface_fraction(tracer->scene, layer, request->leaving.origin);
        request->layer = counts > most ? *layer : request->layer;
        most = fmaxf(counts, most);
    }
    request->record.owner = request->surface->instance;
    return most > 0;
}

/* The single-scattering albedo that gives a thick slab this reflectance: van de Hulst's relation,
 * as inverted by Kulla and Conty (2017). */
static float single_scattering_albedo(float slab)
{
    float root = 4.09712f + 4.20863f * slab - sqrtf(9.59217f + (41.6808f + 17.7126f * slab) * slab);
    return 1 - root * root;
}

/* Finds where a ray leaves an interior, ignoring other objects within it. */
static bool find_exit(ty_tracer *tracer, const ty_interior_instance *instance, ty_cast *cast,
                      ty_hit *hit)
{
    while (ty_solid_nearest(tracer->scene->world, &tracer->probe, cast, hit)) {
        if (ty_surface_of(hit->leaf)->instance == instance)
            return true;
        cast->along.low = hit->distance + ty_ray_slack(&cast->ray, hit->distance);
    }
    return false;
}

/* One random channel samples the free paths. The channels are combined by the balance heuristic. */
static void follow(ty_tracer *tracer, const ty_record_request *request, ty_vec3 direction,
                   ty_path_accumulator *sum)
{
    ty_rgba paths = free_paths_of(tracer->scene, &request->layer), slab = {0, 0, 0, 1},
            albedo = {0};
    for (int i = 0; i < 3; i++) {
        slab[i] =
            (float)ty_clamp(request->layer.color[i] * request->layer.finish->diffuse, 0.01, 0.97);
        albedo[i] = single_scattering_albedo(slab[i]);
    }
    sum->inverse_distance += 1 / ty_rgba_peak(paths);
    int channel = (int)(3 * ty_rng_unit(&tracer->rng));
    ty_rgba weight = ty_rgba_all(1) / slab, pdf = ty_rgba_all(1);
    ty_ray ray = {request->beneath, ty_negate(direction)};
    for (int step = 0; step < MOST_STEPS && ty_rgba_peak(weight * pdf) > 1e-3f; step++) {
        ty_cast cast = {ray, {0, -log(1 - ty_rng_unit(&tracer->rng)) * paths[channel]}, 0};
        ty_hit hit;
        bool leaves = find_exit(tracer, request->surface->instance, &cast, &hit);
        double length = leaves ? hit.distance : cast.along.high;
        for (int i = 0; i < 3; i++)
            pdf[i] *= expf((float)-length / paths[i]) / (leaves ? 1 : paths[i]);
        pdf *= 3 / fmaxf(pdf[0] + pdf[1] + pdf[2], FLT_MIN);
        if (leaves) {
            sum->light += weight * pdf * ty_direct_light_at(tracer, &hit, &ray);
            return;
        }
        weight *= albedo;
        ray = (ty_ray){ty_ray_at(&ray, length), ty_rng_direction(&tracer->rng)};
    }
}

const ty_indirect_method ty_subsurface = {"subsurface", wants, follow, 0.7, false};
