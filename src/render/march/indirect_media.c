#include "render/march/indirect_media.h"

#include "render/scene/fog_along.h"
#include "render/scene/sky.h"

static ty_segment_radiance march(const ty_indirect_media *self, const ty_segment *segment,
                                 bool in_fog)
{
    ty_ray_type type = self->need == TY_NEED_RADIANCE ? TY_RAY_INDIRECT : TY_RAY_TRANSMITTANCE;
    ty_march_query query = ty_indirect_query(self->thread->marcher, segment, type);

    query.in_fog = in_fog;
    return ty_march(self->thread, &query).integral;
}

static bool is_needed(const ty_indirect_media *self, const ty_segment *segment)
{
    const ty_sky *sky = self->thread->marcher->scene->sky;
    switch (self->need) {
    case TY_NEED_RADIANCE: return true;
    case TY_NEED_SKY_TRANSMITTANCE:
        return isinf(segment->length) && ty_rgb_peak(ty_sky_color(sky, segment->ray.direction)) > 0;
    case TY_NEED_SHADOWS_ONLY: break;
    }
    return false;
}

static ty_segment_radiance integrate(void *context, ty_tracer *tracer, const ty_segment *segment,
                                     const ty_interior_stack *inside)
{
    (void)tracer, (void)inside;
    return is_needed(context, segment) ? march(context, segment, true)
                                       : (ty_segment_radiance){.transmittance = ty_rgb_all(1)};
}

static ty_rgb transmittance(void *context, ty_tracer *tracer, size_t light, ty_vec3 point)
{
    (void)tracer;
    const ty_indirect_media *self = context;
    return ty_transmittance_to_point(self->thread->transmittance, light, point, TY_PIXEL_FOOTPRINT);
}

ty_tracer_media ty_indirect_media_hooks(ty_indirect_media *self)
{
    return (ty_tracer_media){
        .context = self, .integrate = integrate, .transmittance = transmittance};
}
