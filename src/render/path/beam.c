#include "render/path/beam.h"

#include "render/media/wall.h"
#include "render/path/track.h"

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

ty_beam ty_beam_pick(const ty_lamp *lamp, ty_vec3 point, const double unit[2])
{
    if (!lamp->is_area)
        return ty_lamp_beam(lamp, point);
    const ty_light_area *area = &lamp->light.area;
    ty_lamp_axes axes = ty_lamp_axes_for(lamp, point);
    return ty_lamp_area_beam(lamp, point,
                             ty_lamp_grid_offset(lamp, &axes, pick_index(area, 0, unit[0]),
                                                 pick_index(area, 1, unit[1])));
}

typedef struct dimming {
    ty_paths *paths;
    ty_ray ray;
    ty_effort effort;
    ty_tone light;
    ty_tone depth; /* Known, and not yet taken from the light. */
    double gap;    /* To the next probe, in units of the rate. */
} dimming;

static bool settle(dimming *self)
{
    self->light *= ty_depth_passes(self->depth);
    self->depth = ty_tone_all(0);
    return ty_roulette(self->paths->rng, &self->light, self->effort.least);
}

/* Takes a guess at the density as exact, and corrects for it at random points. A loose bound says
 * little of what is usual, and the lower one keeps every factor below 1. */
static bool cross_leg(dimming *self, const ty_matter *matter, const ty_leg *leg, double t)
{
    float guess = 2 * leg->low > leg->high ? (leg->low + leg->high) / 2 : leg->low;
    double rate = (double)(leg->high - leg->low) * ty_live_peak(matter->sigma_t, self->light) *
                  self->effort.probes;
    for (;;) {
        bool probed = rate * (leg->until - t) > self->gap;
        double step = probed ? self->gap / rate : leg->until - t;
        self->depth += matter->sigma_t * (float)(guess * step);
        if (ty_tone_peak(self->depth) > 1 && !settle(self))
            return false;
        if (!probed) {
            self->gap -= rate * step;
            return true;
        }
        t += step;
        ty_tone density = ty_leg_density(self->paths, matter, leg, ty_ray_at(&self->ray, t));
        self->light *= 1 - matter->sigma_t * (density - guess) / (float)rate;
        self->gap = ty_rng_gap(self->paths->rng);
        if (!ty_roulette(self->paths->rng, &self->light, self->effort.least))
            return false;
    }
}

static bool cross_track(dimming *self, ty_track *track)
{
    double t = track->along.low;
    while (t < track->along.high) {
        const ty_leg *leg = ty_track_leg(self->paths, track, &self->ray, t);
        if (ty_leg_peak(leg) > 0 && !cross_leg(self, track->matter, leg, t))
            return false;
        t = leg->until;
    }
    return true;
}

/* How far along the beam a vessel dims a lamp that is not attenuated from its start; see wall.h. */
static double walled_end(dimming *self, const ty_track *track, double distance)
{
    if (!track->matter->volume->vessel->solid)
        return 0;
    if (track->along.high < distance)
        return track->along.high;
    ty_ray back = {ty_ray_at(&self->ray, distance), ty_negate(self->ray.direction)};
    return distance - ty_first_wall(&self->paths->cursor, &back, distance);
}

ty_tone ty_beam_dim(ty_paths *paths, size_t lamp, ty_vec3 point, const ty_beam *beam, ty_tone light,
                    ty_effort effort)
{
    const ty_fixture *fixture = &paths->scene->media->fixtures[lamp];
    if (!fixture->dimmed || beam->distance <= 0)
        return light;
    dimming self = {paths, {point, beam->direction}, effort, light, {0}, ty_rng_gap(paths->rng)};
    ty_tracks *tracks = &paths->beam_tracks;
    ty_tracks_find(paths, tracks, &self.ray, beam->distance, TY_OBJECT_NO_SHADOW);
    paths->counts.beams++;
    for (size_t i = 0; i < tracks->count; i++) {
        ty_track *track = &tracks->items[i];
        const ty_volume *volume = track->matter->volume;
        if (!volume->dims)
            continue;
        if (!ty_bulb_is_attenuated(fixture->bulbs, volume->vessel))
            track->along.high = walled_end(&self, track, beam->distance);
        if (!cross_track(&self, track))
            return ty_tone_all(0);
    }
    return self.light * ty_depth_passes(self.depth);
}

ty_rgb ty_paths_transmittance(ty_tracer *tracer, size_t light, ty_vec3 point)
{
    const double most_beams = 256, fully_served_lamps = 4;
    ty_paths *paths = tracer->paths;
    const ty_lamp *lamp = &paths->stage->lamps[light];
    double share = ty_min(fully_served_lamps / (double)paths->stage->lamp_count, 1);
    double probes = ceil(tracer->path_count * share);
    int beams = lamp->is_area ? (int)ty_min(probes, ty_max(most_beams, probes / most_beams)) : 1;
    ty_effort effort = {(float)(0.1 * beams / probes / ty_max(ty_rgb_peak(lamp->light.color), 1)),
                        (float)(probes / beams)};
    ty_draw draw = ty_draw_random(paths->rng);
    ty_tally sum = {0};
    for (int i = 0; i < beams; i++, ty_draw_advance(&draw)) {
        ty_beam beam = ty_beam_pick(lamp, point, draw.area);
        ty_tally_add(&sum, ty_beam_dim(paths, light, point, &beam, ty_tone_all(1), effort));
    }
    return ty_tone_rgb(ty_tally_mean(&sum, beams));
}
