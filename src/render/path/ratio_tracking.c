#include "render/path/ratio_tracking.h"

#include "render/path/track.h"
#include "render/transmittance/attenuation_start.h"

/* POV-Ray takes a range of an area light's grid as the mean of its halves, which may share a point.
 */
static double pick_index(const ty_light_area *area, int axis, double unit)
{
    int low = 0, high = area->size[axis] - 1;
    while (low < high) {
        unit *= 2;
        if (unit < 1) {
            high = (low + high) / 2;
        } else {
            low = (low + high + 1) / 2;
            unit -= 1;
        }
    }
    return area->jitter ? low + unit - 0.5 : low;
}

ty_light_sample ty_light_sample_pick(const ty_light *light, ty_vec3 point, const double unit[2])
{
    if (!light->is_area)
        return ty_light_sample_at(light, point);
    const ty_light_area *area = &light->source.area;
    ty_light_axes axes = ty_light_axes_for(light, point);
    return ty_light_area_sample(light, point,
                                ty_light_grid_offset(light, &axes, pick_index(area, 0, unit[0]),
                                                     pick_index(area, 1, unit[1])));
}

typedef struct tau {
    ty_paths *paths;
    ty_ray ray;
    ty_ray_budget effort;
    ty_rgba light;
    ty_rgba depth; /* Known, and not yet taken from the light. */
    double gap;    /* To the next probe, in units of the rate. */
} tau;

static bool settle(tau *self)
{
    self->light *= ty_depth_passes(self->depth);
    self->depth = ty_rgba_all(0);
    return ty_roulette(self->paths->rng, &self->light, self->effort.least);
}

/* Takes a guess at the density as exact, and corrects for it at random points. A loose bound says
 * little of what is usual, and the lower one keeps every factor below 1. */
static bool cross_leg(tau *self, const ty_path_medium *matter, const ty_majorant_segment *leg,
                      double t)
{
    float guess = 2 * leg->low > leg->high ? (leg->low + leg->high) / 2 : leg->low;
    double rate = (double)(leg->high - leg->low) * ty_live_peak(matter->sigma_t, self->light) *
                  self->effort.probes;
    for (;;) {
        bool probed = rate * (leg->until - t) > self->gap;
        double step = probed ? self->gap / rate : leg->until - t;
        self->depth += matter->sigma_t * (float)(guess * step);
        if (ty_rgba_peak(self->depth) > 1 && !settle(self))
            return false;
        if (!probed) {
            self->gap -= rate * step;
            return true;
        }
        t += step;
        ty_rgba density =
            ty_majorant_segment_density(self->paths, matter, leg, ty_ray_at(&self->ray, t));
        self->light *= 1 - matter->sigma_t * (density - guess) / (float)rate;
        self->gap = ty_rng_gap(self->paths->rng);
        if (!ty_roulette(self->paths->rng, &self->light, self->effort.least))
            return false;
    }
}

static bool cross_track(tau *self, ty_track *track)
{
    double t = track->along.low;
    while (t < track->along.high) {
        const ty_majorant_segment *leg = ty_track_leg(self->paths, track, &self->ray, t);
        if (ty_majorant_segment_peak(leg) > 0 && !cross_leg(self, track->matter, leg, t))
            return false;
        t = leg->until;
    }
    return true;
}

/* How far along the beam a container dims a light that is not attenuated from its start; see
 * wall.h. */
static double walled_end(tau *self, const ty_track *track, double distance)
{
    if (!track->matter->medium->container->solid)
        return 0;
    if (track->along.high < distance)
        return track->along.high;
    ty_ray back = {ty_ray_at(&self->ray, distance), ty_negate(self->ray.direction)};
    return distance - ty_attenuation_start(&self->paths->cursor, &back, distance);
}

ty_rgba ty_ratio_track(ty_paths *paths, size_t index, ty_vec3 point, const ty_light_sample *beam,
                       ty_rgba radiance, ty_ray_budget effort)
{
    const ty_media_light *media_light = &paths->shared->media->media_lights[index];
    if (!media_light->dimmed || beam->distance <= 0)
        return radiance;
    tau self = {paths, {point, beam->direction}, effort, radiance, {0}, ty_rng_gap(paths->rng)};
    ty_tracks *tracks = &paths->beam_tracks;
    ty_tracks_find(paths, tracks, &self.ray, beam->distance, TY_OBJECT_NO_SHADOW);
    paths->counts.beams++;
    for (size_t i = 0; i < tracks->count; i++) {
        ty_track *track = &tracks->items[i];
        const ty_medium *medium = track->matter->medium;
        if (!medium->dims)
            continue;
        if (!ty_light_point_is_attenuated(media_light->light_points, medium->container))
            track->along.high = walled_end(&self, track, beam->distance);
        if (!cross_track(&self, track))
            return ty_rgba_all(0);
    }
    return self.light * ty_depth_passes(self.depth);
}

ty_rgb ty_paths_transmittance(ty_paths *paths, size_t index, ty_vec3 point, int path_count)
{
    const double most_beams = 256, fully_served_lights = 4;
    const ty_light *light = &paths->scene->lights[index];
    double share = ty_min(fully_served_lights / (double)paths->scene->light_count, 1);
    double probes = ceil(path_count * share);
    int beams = light->is_area ? (int)ty_min(probes, ty_max(most_beams, probes / most_beams)) : 1;
    ty_ray_budget effort = {
        (float)(0.1 * beams / probes / ty_max(ty_rgb_peak(light->source.color), 1)),
        (float)(probes / beams)};
    ty_sample_vector draw = ty_sample_vector_random(paths->rng);
    ty_accumulator sum = {0};
    for (int i = 0; i < beams; i++, ty_sample_vector_advance(&draw)) {
        ty_light_sample beam = ty_light_sample_pick(light, point, draw.area);
        ty_accumulator_add(&sum,
                           ty_ratio_track(paths, index, point, &beam, ty_rgba_all(1), effort));
    }
    return ty_rgba_rgb(ty_accumulator_mean(&sum, beams));
}
