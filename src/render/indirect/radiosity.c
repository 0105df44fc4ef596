/* Diffuse interreflection. A path goes on at random from each surface that it meets, and gathers
 * the lights, the sky and the glow of ordinary media. That of diffusing media is skylight already.
 */
#include "render/indirect/indirect.h"
#include "render/surface/trace.h"

/* A path nearer to the surface than this cosine says no more about a tilt. */
static const double most_grazing = 0.15;

static void follow(ty_tracer *helper, const ty_record_request *wish, ty_vec3 direction,
                   ty_path_accumulator *harvest)
{
    const ty_radiosity_settings *settings = &helper->settings->radiosity;
    double distance = 0;
    ty_rgba light = ty_trace_scattered(helper, &(ty_ray){wish->leaving.origin, direction},
                                       wish->inside, &distance);
    float peak = ty_rgba_peak(light), most = settings->max_sample * helper->settings->gain;
    if (most > 0 && peak > most)
        light *= most / peak;
    light += (ty_rgba_all(ty_rgba_grey(light)) - light) * settings->gray_threshold;
    light = ty_rgba_with_transparency(light * settings->brightness, 0);

    double cosine = ty_dot(direction, wish->leaving.direction);
    ty_vec3 aside = ty_scale(ty_step(direction, wish->leaving.direction, -cosine),
                             1 / ty_max(cosine, most_grazing));
    harvest->light += light;
    for (int axis = 0; axis < 3; axis++)
        harvest->turning[axis] += light * (float)aside.at[axis];
    harvest->nearness += 1 / distance;
}

const ty_indirect_method ty_radiosity = {"radiosity", NULL, follow, 0.5, true};
