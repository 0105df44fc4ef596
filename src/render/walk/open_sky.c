#include "render/walk/open_sky.h"

#include "render/scene/fog_along.h"

double ty_open_sky_start(const ty_walk *self)
{
    const ty_walk_scene *shared = self->walker->shared;
    const ty_flight *flight = &self->walker->flight;
    if (!shared->clear_sky || ty_scene_has_fog(shared->scene->graph))
        return INFINITY;
    double t = 0;
    for (const ty_passage *own = flight->passages.items; own < TY_END(flight->passages); own++)
        t = own->volume != shared->clear_sky->volume ? ty_max(t, own->along.high) : t;
    ty_ray rest = {ty_ray_at(&flight->ray, t), flight->ray.direction};
    return ty_clear_sky_is_above_ground(shared->clear_sky, &rest) ? t : INFINITY;
}

void ty_open_sky_set_relative(ty_walk *self, bool is_relative, double t)
{
    if (self->is_relative == is_relative)
        return;
    ty_ray rest = {ty_ray_at(&self->state.ray, t), self->state.ray.direction};
    ty_rgba light =
        self->weight * self->share * ty_clear_sky_radiance(self->walker->shared->clear_sky, &rest);
    self->score.sunlit += is_relative ? light : -light;
    self->is_relative = is_relative;
}

bool ty_open_sky_is_above(ty_walk *self, ty_vec3 point)
{
    ty_walker *walker = self->walker;
    ty_ray up = {point,
                 ty_unit(ty_sub(point, walker->shared->clear_sky->volume->air->layers.centre))};
    walker->flight.ray = up;
    ty_flight_begin(&walker->flight, INFINITY, TY_HIDDEN_FROM_INDIRECT);
    return ty_open_sky_start(self) == 0 &&
           isinf(ty_opaque_distance(walker->shared->scene->world, &walker->tracer->probe, &up,
                                    INFINITY));
}
