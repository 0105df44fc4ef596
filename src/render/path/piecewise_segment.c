#include "render/path/piecewise_segment.h"

#include <stdlib.h>

#include "medium/ray_interval.h"
#include "render/path/track.h"
#include "render/scene/analytic_fog.h"

/* A stretch has at most this optical depth, this part of a track or of a light's cone, and this
 * part of its distance from a light. */
static const double most_depth = 0.5, most_of_track = 1.0 / 8, most_of_distance = 0.3;

/* Where probes find nothing, the density is still taken to be this part of its bound. */
static const float doubt = 0.02f;

enum { MOST_COMBS = 512 };

/* Where a light is, as the ray sees it. */
typedef struct beacon {
    ty_range lit;
    double closest,
        core; /* It is `core` away at the distance `closest`; INFINITY if directional. */
} beacon;

typedef struct cutter {
    ty_paths *paths;
    const ty_segment *segment;
    const ty_light_set *lights;
    int path_count;
    TY_LIST(beacon) beacons;
    ty_track *waiting, *end;
    ty_track **active;
    size_t active_count;
    ty_scatterer *scatterers; /* Room for one for each track. */
    ty_piecewise_segments found;
} cutter;

static void add_beacon(cutter *self, const ty_media_light *media_light, double reach)
{
    const ty_light *light = media_light->light;
    ty_vec3 offset = ty_sub(light->source.position, self->segment->ray.origin);
    beacon found = {{0, INFINITY}, ty_dot(offset, self->segment->ray.direction), INFINITY};
    if (!light->directional)
        found.core = ty_max(ty_length(ty_cross(offset, self->segment->ray.direction)),
                            light->fades ? light->source.fade_distance / 2 : 0) +
                     1e-3 * ty_length(offset) + 1e-9 * reach;
    if (media_light->cone) {
        ty_rays rays;
        ty_ray_intervals chords = {.exit = {reach}};
        ty_nodes_set(&rays.origin, 0, self->segment->ray.origin);
        ty_nodes_set(&rays.direction, 0, self->segment->ray.direction);
        ty_ray_intervals_clip(&chords, &rays, media_light->cone, 1);
        found.lit = (ty_range){chords.enter[0], chords.exit[0]};
    }
    if (media_light->lights_media && found.lit.low < found.lit.high)
        TY_PUSH(self->paths->scratch, self->beacons) = found;
}

static double end_by_lights(const cutter *self, double t)
{
    double end = INFINITY;
    for (size_t i = 0; i < self->beacons.count; i++) {
        const beacon *light = &self->beacons.items[i];
        double longest = ty_min(most_of_distance * ty_max(fabs(light->closest - t), light->core),
                                most_of_track * ty_range_width(light->lit));
        if (t < light->lit.high)
            end = ty_min(end, t < light->lit.low ? light->lit.low
                                                 : ty_min(t + longest, light->lit.high));
    }
    return end;
}

static void update_active(cutter *self, double t)
{
    while (self->waiting < self->end && self->waiting->along.low <= t)
        self->active[self->active_count++] = self->waiting++;
    size_t kept = 0;
    for (size_t i = 0; i < self->active_count; i++)
        if (self->active[i]->along.high > t)
            self->active[kept++] = self->active[i];
    self->active_count = kept;
}

static double find_end(cutter *self, double t)
{
    double end = self->waiting < self->end ? self->waiting->along.low : INFINITY, sigma = 0;
    bool scatters = false;
    for (size_t i = 0; i < self->active_count; i++) {
        ty_track *track = self->active[i];
        const ty_majorant_segment *leg = ty_track_leg(self->paths, track, &self->segment->ray, t);
        end = ty_min(end, leg->until);
        if (ty_majorant_segment_peak(leg) == 0)
            continue;
        sigma += ty_majorant_segment_peak(leg) *
                 ty_live_peak(track->matter->sigma_t, self->found.transmittance);
        scatters |= !ty_rgba_is_black(track->matter->sigma_s);
        if (leg->low < leg->high)
            end = ty_min(end, t + most_of_track * ty_range_width(track->along));
    }
    end = ty_min(ty_min(end, t + most_depth / sigma), scatters ? end_by_lights(self, t) : INFINITY);
    return ty_max(end, nextafter(t, INFINITY));
}

/* The mean density at evenly spaced points with one random offset. */
static ty_rgba comb(cutter *self, const ty_medium *medium, ty_range along, int octets)
{
    double step = ty_range_width(along) / (octets * TY_LANES);
    double first = along.low + step * ty_rng_unit(self->paths->rng);
    ty_rgba sum = {0};
    for (int k = 0; k < octets; k++) {
        ty_nodes nodes;
        ty_float8 values[3];
        for (int i = 0; i < TY_LANES; i++)
            ty_nodes_set(&nodes, i,
                         ty_ray_at(&self->segment->ray, first + step * (k * TY_LANES + i)));
        ty_medium_sample(medium, &nodes, values);
        sum +=
            (ty_rgba){ty_float8_sum(values[0]), ty_float8_sum(values[1]), ty_float8_sum(values[2])};
    }
    self->paths->counts.densities += (size_t)octets * TY_LANES;
    return sum / (float)(octets * TY_LANES);
}

/* Sets the presence's mean, and returns its transmittance. One comb's exponential is biased, and a
 * Poisson number of others make up for that. After Kettunen, d'Eon, Pantaleoni and Novak (2021). */
static ty_rgba measure(cutter *self, ty_segment_medium *presence, ty_range along)
{
    const ty_medium *medium = presence->matter->medium;
    ty_rgba depth = presence->matter->sigma_t * (float)ty_range_width(along);
    float spread = presence->leg.high - presence->leg.low;
    presence->mean = ty_rgba_all(presence->leg.low);
    if (spread == 0)
        return ty_depth_passes(depth * presence->mean);
    double stake = spread * ty_rgba_peak(depth * self->found.transmittance);
    int octets = (int)ty_clamp(stake * sqrt(self->path_count) / 2, 1, MOST_COMBS);
    presence->mean = comb(self, medium, along, octets);
    ty_rgba passed = ty_depth_passes(depth * presence->mean);
    double gaps = ty_rng_gap(self->paths->rng);
    while (gaps < 1 && medium->dims) {
        passed *= 1 + depth * (presence->mean - comb(self, medium, along, octets));
        gaps += ty_rng_gap(self->paths->rng);
    }
    return passed;
}

static ty_rgba magnitudes(ty_rgba tone)
{
    return (ty_rgba){fabsf(tone[0]), fabsf(tone[1]), fabsf(tone[2])};
}

static void appraise(cutter *self, ty_piecewise_segment *stretch)
{
    ty_rgba seen = (magnitudes(stretch->seen) + magnitudes(self->found.transmittance)) / 2;
    ty_vertex middle = {{ty_ray_at(&self->segment->ray, ty_range_middle(stretch->along)),
                         self->segment->ray.direction},
                        self->scatterers,
                        0,
                        self->lights};
    for (size_t i = 0; i < stretch->count; i++) {
        const ty_segment_medium *presence = &stretch->presences[i];
        const ty_path_medium *matter = presence->matter;
        ty_rgba amount =
            seen * (float)ty_range_width(stretch->along) *
            (magnitudes(presence->mean) + doubt * (float)ty_majorant_segment_peak(&presence->leg));
        double emitted = ty_rgba_norm(amount * matter->emission);
        stretch->lit += emitted;
        stretch->bulk += emitted + ty_rgba_norm(amount * matter->sigma_s);
        self->found.diffusing |= matter->diffusing;
        if (!ty_rgba_is_black(matter->sigma_s))
            self->scatterers[middle.count++] = (ty_scatterer){matter, amount * matter->sigma_s};
    }
    if (middle.count > 0)
        stretch->lit += ty_direct_lighting_importance(self->paths, &middle);
}

static void add_stretch(cutter *self, ty_range along)
{
    ty_segment_medium *presences =
        TY_NEW_ARRAY(self->paths->scratch, ty_segment_medium, self->active_count);
    ty_piecewise_segment stretch = {along, self->found.transmittance, presences, 0, 0, 0};
    for (size_t i = 0; i < self->active_count; i++) {
        const ty_track *track = self->active[i];
        if (ty_majorant_segment_peak(&track->leg) == 0)
            continue;
        presences[stretch.count] = (ty_segment_medium){.matter = track->matter, .leg = track->leg};
        self->found.transmittance *= measure(self, &presences[stretch.count++], along);
    }
    const ty_scene *graph = self->paths->scene->graph;
    if (graph->analytic_fogs.count > 0)
        self->found.haze = ty_analytic_fog_over(
            graph, self->segment, along,
            &(ty_segment_radiance){self->found.haze, ty_rgba_rgb(stretch.seen)},
            &(ty_segment_radiance){self->found.haze, ty_rgba_rgb(self->found.transmittance)});
    appraise(self, &stretch);
    if (stretch.bulk > 0 && isfinite(stretch.bulk + stretch.lit))
        TY_PUSH(self->paths->scratch, self->found.list) = stretch;
}

/* Plays roulette with each channel that is too dark to matter. Returns whether to go on. */
static bool is_still_seen(cutter *self)
{
    const float brightest = 1e15f; /* Negative media may grow without end. */
    float least = 1e-3f / ((float)self->path_count * self->paths->scene->max_radiance);
    ty_rgba *seen = &self->found.transmittance;
    for (int c = 0; c < 3; c++) {
        ty_rgba channel = {(*seen)[c]};
        ty_roulette(self->paths->rng, &channel, least);
        (*seen)[c] = channel[0];
    }
    return !ty_rgba_is_black(*seen) && ty_rgba_peak(*seen) < brightest;
}

static int compare_starts(const void *a, const void *b)
{
    const ty_track *first = a, *second = b;
    if (first->along.low != second->along.low)
        return first->along.low < second->along.low ? -1 : 1;
    return first->matter < second->matter ? -1 : first->matter > second->matter;
}

ty_piecewise_segments ty_piecewise_segments_find(ty_paths *paths, const ty_segment *segment,
                                                 int path_count)
{
    const ty_media *media = paths->shared->media;
    cutter self = {paths, segment, &paths->scene->light_sets[segment->lights], path_count,
                   .found.transmittance = ty_rgba_all(1)};
    ty_tracks *tracks = &paths->flight_tracks;
    ty_tracks_find(paths, tracks, &segment->ray, segment->length, segment->hidden);
    if (tracks->count == 0)
        return self.found;
    qsort(tracks->items, tracks->count, sizeof *tracks->items, compare_starts);
    self.waiting = tracks->items;
    self.end = tracks->items + tracks->count;
    self.active = TY_NEW_ARRAY(paths->scratch, ty_track *, tracks->count);
    self.scatterers = TY_NEW_ARRAY(paths->scratch, ty_scatterer, tracks->count);
    self.found.most_presences = tracks->count;
    for (size_t i = 0; i < self.lights->count; i++)
        add_beacon(&self, &media->media_lights[self.lights->lights[i]],
                   ty_min(segment->length, media->sampling.horizon));

    double t = 0;
    do {
        update_active(&self, t);
        double end = find_end(&self, t);
        if (self.active_count > 0)
            add_stretch(&self, (ty_range){t, end});
        t = end;
    } while (isfinite(t) && is_still_seen(&self));
    return self.found;
}

/* Residual ratio tracking about each mean. */
ty_rgba ty_piecewise_segment_seen(ty_paths *paths, const ty_piecewise_segment *stretch,
                                  const ty_ray *ray, double t)
{
    const double probes = 2;
    ty_rgba seen = stretch->seen, sigma = {0};
    for (size_t i = 0; i < stretch->count; i++) {
        const ty_segment_medium *presence = &stretch->presences[i];
        const ty_path_medium *matter = presence->matter;
        double rate = probes * (presence->leg.high - presence->leg.low) *
                      ty_live_peak(matter->sigma_t, stretch->seen);
        sigma += matter->sigma_t * presence->mean;
        for (double at = stretch->along.low; rate > 0;) {
            at += ty_rng_gap(paths->rng) / rate;
            if (at >= t)
                break;
            ty_rgba density =
                ty_majorant_segment_density(paths, matter, &presence->leg, ty_ray_at(ray, at));
            seen *= 1 - matter->sigma_t * (density - presence->mean) / (float)rate;
        }
    }
    return seen * ty_depth_passes(sigma * (float)(t - stretch->along.low));
}
