/* The glow along a segment that the camera sees. Every path starts in the media, however thin, and
 * the starts are stratified over the stretches by what they promise. */
#include "render/haze.h"
#include "render/path/stretch.h"
#include "render/path/track.h"
#include "render/path/walk.h"

/* The part of the paths that is shared out by bulk, with diffusing media and without. */
static const double diffusing_by_bulk = 0.5, plain_by_bulk = 0.1;

/* Light that has scattered once shows the finest detail, so it gets more care than the rest. */
enum { FIRST_BEAMS = 4 };
static const ty_effort first_effort = {0.002f, 2};

typedef struct sight {
    ty_paths *paths;
    const ty_segment *segment;
    const ty_inside *inside;
    const ty_light_set *lights;
    ty_scatterer *scatterers;
} sight;

/* The glow from a unit of length at a distance. */
static ty_tone glow_at(const sight *self, const ty_stretch *stretch, double t, const ty_draw *draw)
{
    ty_paths *paths = self->paths;
    ty_vertex vertex = {{ty_ray_at(&self->segment->ray, t), self->segment->ray.direction},
                        self->scatterers,
                        0,
                        self->lights};
    ty_tone seen = ty_stretch_seen(paths, stretch, &self->segment->ray, t), glow = {0};
    if (paths->stage->scene->hazes.count > 0) {
        ty_veil haze = ty_haze_veil(paths->stage->scene, self->segment, t);
        seen *= ty_tone_of(&haze.transmittance);
    }
    float scale = 0;
    for (size_t i = 0; i < stretch->count; i++) {
        const ty_presence *presence = &stretch->presences[i];
        const ty_matter *matter = presence->matter;
        if (ty_tone_is_black(matter->emission) && ty_tone_is_black(matter->sigma_s))
            continue;
        ty_tone amount = seen * ty_leg_density(paths, matter, &presence->leg, vertex.ray.origin);
        ty_scatterer scatterer = {matter, amount * matter->sigma_s};
        glow += amount * matter->emission;
        scale += ty_tone_peak(scatterer.weight);
        if (!ty_tone_is_black(scatterer.weight))
            self->scatterers[vertex.count++] = scatterer;
    }
    if (vertex.count == 0)
        return glow;
    ty_effort effort = {first_effort.least * scale, first_effort.probes};
    ty_lamplight lamps = ty_lamplight_sample(paths, &vertex, draw, FIRST_BEAMS, effort);
    return glow + lamps.light +
           ty_walk_from_vertex(paths, &vertex, self->inside, lamps.chosen, draw);
}

static ty_tone mean_glow(const sight *self, const ty_stretches *stretches, int count)
{
    double lit = 0, bulk = 0;
    for (size_t i = 0; i < stretches->list.count; i++) {
        lit += stretches->list.items[i].lit;
        bulk += stretches->list.items[i].bulk;
    }
    double by_bulk = lit == 0 ? 1 : stretches->diffusing ? diffusing_by_bulk : plain_by_bulk;
    double per_lit = lit == 0 ? 0 : count * (1 - by_bulk) / lit, per_bulk = count * by_bulk / bulk;

    ty_draw draw = ty_draw_random(self->paths->rng);
    double mark = ty_rng_unit(self->paths->rng);
    ty_tally sum = {0};
    for (size_t i = 0; i < stretches->list.count; i++) {
        const ty_stretch *stretch = &stretches->list.items[i];
        double starts = stretch->lit * per_lit + stretch->bulk * per_bulk;
        double spacing = ty_range_width(stretch->along) / starts;
        while (mark < starts) {
            ty_tone glow = glow_at(self, stretch, stretch->along.low + mark * spacing, &draw);
            ty_tally_add(&sum, glow * (float)spacing);
            ty_draw_advance(&draw);
            mark += 1;
        }
        mark -= starts;
    }
    self->paths->counts.paths += (size_t)count;
    return ty_tally_mean(&sum, 1);
}

ty_veil ty_paths_gather(ty_tracer *tracer, const ty_segment *segment, const ty_inside *inside)
{
    ty_paths *paths = tracer->paths;
    ty_arena_mark mark = paths->scratch->top;
    ty_stretches stretches = ty_stretches_find(paths, segment, tracer->path_count);
    ty_veil veil = {stretches.haze, ty_tone_rgb(stretches.transmittance)};
    if (stretches.list.count > 0) {
        sight self = {paths, segment, inside, &paths->stage->light_sets[segment->lights],
                      TY_NEW_ARRAY(paths->scratch, ty_scatterer, stretches.most_presences)};
        veil.glow =
            ty_rgb_add(veil.glow, ty_tone_rgb(mean_glow(&self, &stretches, tracer->path_count)));
    }
    ty_arena_rewind(paths->scratch, mark);
    return veil;
}
