/* Diffuse interreflection, by path tracing. A path collects the lights, the sky and the light of
 * singly scattering media. That of multiply scattering media is counted as sky light instead. */
#include "render/indirect/indirect.h"
#include "render/surface/trace.h"

/* The cosine is clamped to this in the rotational gradient, so that grazing paths do not dominate
 * it. */
static const double most_grazing = 0.15;

static void follow(ty_tracer *tracer, const ty_record_request *request, ty_vec3 direction,
                   ty_path_accumulator *sum)
{
    const ty_radiosity_settings *settings = &tracer->settings->radiosity;
    double distance = 0;
    ty_rgba light = ty_trace_indirect(tracer, &(ty_ray){request->leaving.origin, direction},
                                      request->inside, &distance);
    float peak = ty_rgba_peak(light), most = settings->max_sample * tracer->settings->gain;
    if (most > 0 && peak > most)
        light *= most / peak;
    light += (ty_rgba_all(ty_rgba_grey(light)) - light) * settings->gray_threshold;
    light = ty_rgba_with_transparency(light * settings->brightness, 0);

    double cosine = ty_dot(direction, request->leaving.direction);
    ty_vec3 aside = ty_scale(ty_step(direction, request->leaving.direction, -cosine),
                             1 / ty_max(cosine, most_grazing));
    sum->light += light;
    for (int axis = 0; axis < 3; axis++)
        sum->rotational_gradient[axis] += light * (float)aside.at[axis];
    sum->inverse_distance += 1 / distance;
}

const ty_indirect_method ty_radiosity = {"radiosity", NULL, follow, 0.5, true};
