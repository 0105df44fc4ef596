#include "render/path/stretch.h"

#include <stdlib.h>

#include "render/haze.h"
#include "render/media/chord.h"
#include "render/path/track.h"

/* A stretch has at most this optical depth, this part of a track or of a lamp's cone, and this part
 * of its distance from a lamp. */
static const double most_depth = 0.5, most_of_track = 1.0 / 8, most_of_distance = 0.3;

/* Where probes find nothing, the density is still taken to be this part of its bound. */
static const float doubt = 0.02f;

enum { MOST_COMBS = 512 };

/* Where a lamp is, as the ray sees it. */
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
    ty_stretches found;
} cutter;

static void add_beacon(cutter *self, const ty_fixture *fixture, double reach)
{
    const ty_lamp *lamp = fixture->lamp;
    ty_vec3 offset = ty_sub(lamp->light.position, self->segment->ray.origin);
    beacon found = {{0, INFINITY}, ty_dot(offset, self->segment->ray.direction), INFINITY};
    if (!lamp->directional)
        found.core = ty_max(ty_length(ty_cross(offset, self->segment->ray.direction)),
                            lamp->fades ? lamp->light.fade_distance / 2 : 0) +
                     1e-3 * ty_length(offset) + 1e-9 * reach;
    if (fixture->cone) {
        ty_rays rays;
        ty_chords chords = {.exit = {reach}};
        ty_nodes_set(&rays.origin, 0, self->segment->ray.origin);
        ty_nodes_set(&rays.direction, 0, self->segment->ray.direction);
        ty_chords_clip(&chords, &rays, fixture->cone, 1);
        found.lit = (ty_range){chords.enter[0], chords.exit[0]};
    }
    if (fixture->lights_media && found.lit.low < found.lit.high)
        TY_PUSH(self->paths->scratch, self->beacons) = found;
}

static double end_by_lamps(const cutter *self, double t)
{
    double end = INFINITY;
    for (size_t i = 0; i < self->beacons.count; i++) {
        const beacon *lamp = &self->beacons.items[i];
        double longest = ty_min(most_of_distance * ty_max(fabs(lamp->closest - t), lamp->core),
                                most_of_track * ty_range_width(lamp->lit));
        if (t < lamp->lit.high)
            end = ty_min(end,
                         t < lamp->lit.low ? lamp->lit.low : ty_min(t + longest, lamp->lit.high));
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
        const ty_leg *leg = ty_track_leg(self->paths, track, &self->segment->ray, t);
        end = ty_min(end, leg->until);
        if (ty_leg_peak(leg) == 0)
            continue;
        sigma += ty_leg_peak(leg) * ty_live_peak(track->matter->sigma_t, self->found.transmittance);
        scatters |= !ty_tone_is_black(track->matter->sigma_s);
        if (leg->low < leg->high)
            end = ty_min(end, t + most_of_track * ty_range_width(track->along));
    }
    end = ty_min(ty_min(end, t + most_depth / sigma), scatters ? end_by_lamps(self, t) : INFINITY);
    return ty_max(end, nextafter(t, INFINITY));
}

/* The mean density at evenly spaced points with one random offset. */
static ty_tone comb(cutter *self, const ty_volume *volume, ty_range along, int octets)
{
    double step = ty_range_width(along) / (octets * TY_OCTET);
    double first = along.low + step * ty_rng_unit(self->paths->rng);
    ty_tone sum = {0};
    for (int k = 0; k < octets; k++) {
        ty_nodes nodes;
        ty_octet values[3];
        for (int i = 0; i < TY_OCTET; i++)
            ty_nodes_set(&nodes, i,
                         ty_ray_at(&self->segment->ray, first + step * (k * TY_OCTET + i)));
        ty_volume_sample(volume, &nodes, values);
        sum += (ty_tone){ty_octet_sum(values[0]), ty_octet_sum(values[1]), ty_octet_sum(values[2])};
    }
    self->paths->counts.densities += (size_t)octets * TY_OCTET;
    return sum / (float)(octets * TY_OCTET);
}

/* Sets the presence's mean, and returns its transmittance. One comb's exponential is biased, and a
 * Poisson number of others make up for that. After Kettunen, d'Eon, Pantaleoni and Novak (2021). */
static ty_tone measure(cutter *self, ty_presence *presence, ty_range along)
{
    const ty_volume *volume = presence->matter->volume;
    ty_tone depth = presence->matter->sigma_t * (float)ty_range_width(along);
    float spread = presence->leg.high - presence->leg.low;
    presence->mean = ty_tone_all(presence->leg.low);
    if (spread == 0)
        return ty_depth_passes(depth * presence->mean);
    double stake = spread * ty_tone_peak(depth * self->found.transmittance);
    int octets = (int)ty_clamp(stake * sqrt(self->path_count) / 2, 1, MOST_COMBS);
    presence->mean = comb(self, volume, along, octets);
    ty_tone passed = ty_depth_passes(depth * presence->mean);
    double gaps = ty_rng_gap(self->paths->rng);
    while (gaps < 1 && volume->dims) {
        passed *= 1 + depth * (presence->mean - comb(self, volume, along, octets));
        gaps += ty_rng_gap(self->paths->rng);
    }
    return passed;
}

static ty_tone magnitudes(ty_tone tone)
{
    return (ty_tone){fabsf(tone[0]), fabsf(tone[1]), fabsf(tone[2])};
}

static void appraise(cutter *self, ty_stretch *stretch)
{
    ty_tone seen = (magnitudes(stretch->seen) + magnitudes(self->found.transmittance)) / 2;
    ty_vertex middle = {{ty_ray_at(&self->segment->ray, ty_range_middle(stretch->along)),
                         self->segment->ray.direction},
                        self->scatterers,
                        0,
                        self->lights};
    for (size_t i = 0; i < stretch->count; i++) {
        const ty_presence *presence = &stretch->presences[i];
        const ty_matter *matter = presence->matter;
        ty_tone amount = seen * (float)ty_range_width(stretch->along) *
                         (magnitudes(presence->mean) + doubt * (float)ty_leg_peak(&presence->leg));
        double emitted = ty_tone_norm(amount * matter->emission);
        stretch->lit += emitted;
        stretch->bulk += emitted + ty_tone_norm(amount * matter->sigma_s);
        self->found.diffusing |= matter->diffusing;
        if (!ty_tone_is_black(matter->sigma_s))
            self->scatterers[middle.count++] = (ty_scatterer){matter, amount * matter->sigma_s};
    }
    if (middle.count > 0)
        stretch->lit += ty_lamplight_promise(self->paths, &middle);
}

static void add_stretch(cutter *self, ty_range along)
{
    ty_presence *presences = TY_NEW_ARRAY(self->paths->scratch, ty_presence, self->active_count);
    ty_stretch stretch = {along, self->found.transmittance, presences, 0, 0, 0};
    for (size_t i = 0; i < self->active_count; i++) {
        const ty_track *track = self->active[i];
        if (ty_leg_peak(&track->leg) == 0)
            continue;
        presences[stretch.count] = (ty_presence){.matter = track->matter, .leg = track->leg};
        self->found.transmittance *= measure(self, &presences[stretch.count++], along);
    }
    const ty_scene *scene = self->paths->stage->scene;
    if (scene->hazes.count > 0)
        self->found.haze = ty_haze_over(
            scene, self->segment, along, &(ty_veil){self->found.haze, ty_tone_rgb(stretch.seen)},
            &(ty_veil){self->found.haze, ty_tone_rgb(self->found.transmittance)});
    appraise(self, &stretch);
    if (stretch.bulk > 0 && isfinite(stretch.bulk + stretch.lit))
        TY_PUSH(self->paths->scratch, self->found.list) = stretch;
}

/* Plays roulette with each channel that is too dark to matter. Returns whether to go on. */
static bool is_still_seen(cutter *self)
{
    const float brightest = 1e15f; /* Negative media may grow without end. */
    float least = 1e-3f / ((float)self->path_count * self->paths->stage->glare);
    ty_tone *seen = &self->found.transmittance;
    for (int c = 0; c < 3; c++) {
        ty_tone channel = {(*seen)[c]};
        ty_roulette(self->paths->rng, &channel, least);
        (*seen)[c] = channel[0];
    }
    return !ty_tone_is_black(*seen) && ty_tone_peak(*seen) < brightest;
}

static int compare_starts(const void *a, const void *b)
{
    const ty_track *first = a, *second = b;
    if (first->along.low != second->along.low)
        return first->along.low < second->along.low ? -1 : 1;
    return first->matter < second->matter ? -1 : first->matter > second->matter;
}

ty_stretches ty_stretches_find(ty_paths *paths, const ty_segment *segment, int path_count)
{
    const ty_media *media = paths->scene->media;
    cutter self = {paths, segment, &paths->stage->light_sets[segment->lights], path_count,
                   .found.transmittance = ty_tone_all(1)};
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
        add_beacon(&self, &media->fixtures[self.lights->lamps[i]],
                   ty_min(segment->length, media->setting.horizon));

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
ty_tone ty_stretch_seen(ty_paths *paths, const ty_stretch *stretch, const ty_ray *ray, double t)
{
    const double probes = 2;
    ty_tone seen = stretch->seen, sigma = {0};
    for (size_t i = 0; i < stretch->count; i++) {
        const ty_presence *presence = &stretch->presences[i];
        const ty_matter *matter = presence->matter;
        double rate = probes * (presence->leg.high - presence->leg.low) *
                      ty_live_peak(matter->sigma_t, stretch->seen);
        sigma += matter->sigma_t * presence->mean;
        for (double at = stretch->along.low; rate > 0;) {
            at += ty_rng_gap(paths->rng) / rate;
            if (at >= t)
                break;
            ty_tone density = ty_leg_density(paths, matter, &presence->leg, ty_ray_at(ray, at));
            seen *= 1 - matter->sigma_t * (density - presence->mean) / (float)rate;
        }
    }
    return seen * ty_depth_passes(sigma * (float)(t - stretch->along.low));
}
