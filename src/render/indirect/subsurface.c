/* The light that comes out of a translucent object, by random walks through the medium that would
 * give it its colour. */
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

float ty_subsurface_share(const ty_render_scene *scene, const ty_layer *layer, ty_vec3 point)
{
    double pixels =
        ty_rgba_peak(free_paths_of(scene, layer)) / ty_camera_pixel_size(&scene->camera, point);
    return (float)ty_clamp(8 * pixels - 0.5, 0, 1);
}

static bool wants(const ty_tracer *tracer, ty_record_request *wish)
{
    float most = 0;
    for (const ty_layer *layer = tracer->layers.items; layer < TY_END(tracer->layers); layer++) {
        float counts = ty_rgba_peak(ty_layer_albedo(layer)) *
                       ty_subsurface_share(tracer->scene, layer, wish->leaving.origin);
        wish->layer = counts > most ? *layer : wish->layer;
        most = fmaxf(counts, most);
    }
    wish->station.owner = wish->surface->body;
    return most > 0;
}

/* The albedo of one scattering that makes a thick slab reflect so much: van de Hulst's relation, as
 * inverted by Kulla and Conty (2017). */
static float single_albedo(float slab)
{
    float root = 4.09712f + 4.20863f * slab - sqrtf(9.59217f + (41.6808f + 17.7126f * slab) * slab);
    return 1 - root * root;
}

/* Other objects within the body are not seen. */
static bool find_way_out(ty_tracer *helper, const ty_interior_instance *body, ty_cast *cast,
                         ty_hit *hit)
{
    while (ty_solid_nearest(helper->scene->world, &helper->probe, cast, hit)) {
        if (ty_surface_of(hit->leaf)->body == body)
            return true;
        cast->along.low = hit->distance + ty_ray_slack(&cast->ray, hit->distance);
    }
    return false;
}

/* One channel sets the lengths of the steps, and all are weighed by the mean of their chances. */
static void follow(ty_tracer *helper, const ty_record_request *wish, ty_vec3 direction,
                   ty_path_accumulator *harvest)
{
    ty_rgba paths = free_paths_of(helper->scene, &wish->layer), slab = {0, 0, 0, 1}, albedo = {0};
    for (int i = 0; i < 3; i++) {
        slab[i] = (float)ty_clamp(wish->layer.color[i] * wish->layer.finish->diffuse, 0.01, 0.97);
        albedo[i] = single_albedo(slab[i]);
    }
    harvest->nearness += 1 / ty_rgba_peak(paths);
    int channel = (int)(3 * ty_rng_unit(&helper->rng));
    ty_rgba weight = ty_rgba_all(1) / slab, chance = ty_rgba_all(1);
    ty_ray ray = {wish->beneath, ty_negate(direction)};
    for (int step = 0; step < MOST_STEPS && ty_rgba_peak(weight * chance) > 1e-3f; step++) {
        ty_cast cast = {ray, {0, -log(1 - ty_rng_unit(&helper->rng)) * paths[channel]}, 0};
        ty_hit hit;
        bool leaves = find_way_out(helper, wish->surface->body, &cast, &hit);
        double length = leaves ? hit.distance : cast.along.high;
        for (int i = 0; i < 3; i++)
            chance[i] *= expf((float)-length / paths[i]) / (leaves ? 1 : paths[i]);
        chance *= 3 / fmaxf(chance[0] + chance[1] + chance[2], FLT_MIN);
        if (leaves) {
            harvest->light += weight * chance * ty_direct_light_at(helper, &hit, &ray);
            return;
        }
        weight *= albedo;
        ray = (ty_ray){ty_ray_at(&ray, length), ty_rng_direction(&helper->rng)};
    }
}

const ty_indirect_method ty_subsurface = {"subsurface", wants, follow, 0.7, false};
