#include "render/march/tracer_media.h"

#include "render/march/march.h"
#include "render/scene/sky.h"
#include "render/surface/tracer.h"

static ty_segment_radiance integrate(void *context, ty_tracer *tracer, const ty_segment *segment,
                                     const ty_interior_stack *inside)
{
    (void)tracer;
    (void)inside;
    return ty_media_gather(context, segment);
}

static ty_segment_radiance march_coarsely(ty_media_cursor *cursor, ty_segment segment)
{
    segment.sight = TY_RAY_INDIRECT;
    return ty_gather(cursor, &segment).integral;
}

static ty_segment_radiance integrate_for_radiosity(void *context, ty_tracer *tracer,
                                                   const ty_segment *segment,
                                                   const ty_interior_stack *inside)
{
    (void)inside;
    if (!tracer->settings->radiosity.media)
        return (ty_segment_radiance){.transmittance = ty_rgb_all(1)};
    return march_coarsely(context, *segment);
}

static ty_segment_radiance attenuate_sky(void *context, ty_tracer *tracer,
                                         const ty_segment *segment, const ty_interior_stack *inside)
{
    (void)inside;
    bool sees_sky = isinf(segment->length) &&
                    ty_rgb_peak(ty_sky_color(tracer->scene->sky, segment->ray.direction)) > 0;
    return (ty_segment_radiance){.transmittance =
                                     sees_sky ? march_coarsely(context, *segment).transmittance
                                              : ty_rgb_all(1)};
}

static ty_light_transmittance transmittance(void *context, ty_tracer *tracer, size_t light,
                                            ty_vec3 point)
{
    (void)tracer;
    return ty_media_transmittance(context, light, point);
}

ty_tracer_media ty_marcher_tracer_media(ty_media_cursor *cursor)
{
    return (ty_tracer_media){
        .context = cursor, .integrate = integrate, .transmittance = transmittance};
}

ty_tracer_media ty_marcher_indirect_tracer_media(ty_media_cursor *cursor, bool has_skylight)
{
    return (ty_tracer_media){.context = cursor,
                             .integrate = has_skylight ? attenuate_sky : integrate_for_radiosity,
                             .transmittance = transmittance};
}
