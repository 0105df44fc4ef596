#include "render/media/gather.h"

#include "render/haze.h"
#include "render/media/panel.h"

/* One panel's error estimate may be this many tolerances. Errors in smooth media show as bands and
 * edges; those under a noisy shadow are lost in its dapples. Even steps have their length from
 * probing, and are split only where that proves far too long. */
static const double plain_budget = 0.4, dappled_budget = 1, even_budget = 2;

/* In a regular pattern the errors of panels add up, so where they are more than a few, each gets
 * less. Past `patience` each gets more again, so that every ray ends. */
static const double few_panels = 2, most_sharing = 100, patience = 2000;

/* Even steps that are hardly seen grow to this many times their length. */
static const double most_lengthening = 3;

/* A ray through smooth media sums many dapples, so it reads their light grid this much coarser. */
static const double dappled_blur = 3;

/* Nothing is known of media beyond this many times a segment's length. */
static const double look_beyond = 1.25;

/* Reading the clock costs enough that only one ray in so many is timed. */
enum { TIMED_RAYS = 31 };

typedef struct walker {
    ty_march march;
    double tolerance;
    ty_passages waiting; /* Those that have not begun. */
    double t, end;
    double stride;           /* The length that the last error estimate suggests. */
    ty_range scattering;     /* Where anything does. */
    double scatter_strength; /* The most light that a unit of length scatters. */
    float gleam;             /* The brightest that anything farther on can be. */
    bool has_lightings, intricate;
    size_t panels;
    double last_seen; /* Where the last panel that held anything ended. */
    double slack;     /* How far its end could move unnoticed. */
} walker;

/* What the active passages and the lamps allow of the next panel. */
typedef struct outlook {
    double stop; /* It must end here at the latest. */
    double longest;
    double seen;    /* The most of any of its passages. */
    double steps;   /* The length of eight even steps through its noise. */
    double covered; /* Nothing that has begun goes on beyond this. */
    bool varies, scatters, noisy;
} outlook;

static void overview(walker *w)
{
    w->scattering = (ty_range){INFINITY, 0};
    const ty_stage *stage = w->march.cursor->media->stage;
    w->gleam = isinf(w->march.segment->length) ? stage->sky_glare : stage->glare;
    for (size_t i = 0; i < w->waiting.count; i++) {
        const ty_passage *passage = w->waiting.items[i];
        const ty_volume *volume = passage->volume;
        w->gleam = fmaxf(w->gleam, ty_volume_glare(volume));
        w->intricate |= volume->field && !volume->profile;
        if (volume->scatters) {
            w->scattering = ty_range_join(w->scattering, passage->along);
            w->scatter_strength = ty_max(w->scatter_strength, ty_rgb_peak(volume->source));
        }
    }
}

static ty_passage *admit(walker *w)
{
    ty_passage *passage = *w->waiting.items++;
    w->waiting.count--;
    w->march.active.items[w->march.active.count++] = passage;
    return passage;
}

static void heed(outlook *ahead, const ty_passage *passage)
{
    if (!passage->soft)
        ahead->stop = ty_min(ahead->stop, passage->along.high);
    if (passage->ends_panel)
        ahead->stop = ty_min(ahead->stop, passage->until);
    if (passage->empty)
        return;
    if (passage->volume->noisy && isfinite(passage->panel)) {
        ahead->noisy = true;
        ahead->steps = ty_min(ahead->steps, passage->volume->steps);
    } else {
        ahead->longest = ty_min(ahead->longest, passage->panel);
        ahead->seen = ty_max(ahead->seen, passage->seen);
    }
    ahead->covered = ty_max(ahead->covered, passage->along.high);
    ahead->varies |= passage->volume->field || passage->volume->ambience;
    ahead->scatters |= passage->volume->scatters;
}

static outlook look_at_passages(walker *w)
{
    ty_passages *active = &w->march.active;
    while (w->waiting.count > 0 && w->waiting.items[0]->along.low <= w->t)
        admit(w);
    outlook ahead = {.stop = w->end, .longest = INFINITY, .steps = INFINITY, .covered = w->t};
    size_t kept = 0;
    for (size_t i = 0; i < active->count; i++) {
        ty_passage *passage = active->items[i];
        if (passage->along.high <= w->t)
            continue;
        ty_passage_advance(passage, w->march.cursor, w->march.segment, w->t, w->tolerance);
        heed(&ahead, passage);
        active->items[kept++] = passage;
    }
    active->count = kept;

    /* A panel that has begun takes in the soft passages that start within it. */
    while (w->waiting.count > 0) {
        const ty_passage *next = w->waiting.items[0];
        double reach =
            ty_min(ty_min(ahead.stop, ahead.covered), w->t + ty_min(ahead.longest, next->panel));
        if (!next->soft || next->along.low >= reach) {
            if (!next->soft || next->along.low < w->t + ahead.longest || ahead.covered == w->t)
                ahead.stop = ty_min(ahead.stop, next->along.low);
            else
                ahead.covered = ty_min(ahead.covered, next->along.low);
            break;
        }
        heed(&ahead, admit(w));
    }
    return ahead;
}

/* The least extinction that constant media surely give all of a stretch. */
static double murk_over(const ty_march *march, ty_range along)
{
    ty_rgb sigma = ty_rgb_all(0);
    for (size_t i = 0; i < march->active.count; i++) {
        const ty_passage *passage = march->active.items[i];
        if (!passage->volume->field && passage->along.low <= along.low &&
            passage->along.high >= along.high)
            sigma = ty_rgb_add(sigma, passage->volume->sigma_t);
    }
    return ty_max(ty_min(sigma.r, ty_min(sigma.g, sigma.b)), 0);
}

void ty_march_find_lightings(ty_march *march, ty_range along, double strength, float gleam,
                             double tolerance)
{
    ty_shadow_query query = {
        .ray = march->segment->ray, .along = along, .murk = murk_over(march, along)};
    query.along.high = ty_min(along.high, along.low + log(8 * gleam / tolerance) / query.murk);
    query.precision = ty_min(tolerance / strength, ty_range_width(query.along) / 16);
    march->lightings = ty_lightings_find(march->cursor, march->segment, query);
}

/* Returns whether any lamp shines on the start of the panel. */
static bool look_at_lamps(walker *w, outlook *ahead)
{
    if (!w->has_lightings)
        ty_march_find_lightings(&w->march, (ty_range){w->t, ty_min(w->scattering.high, w->end)},
                                w->scatter_strength, w->gleam, w->tolerance);
    w->has_lightings = true;
    bool lit = false;
    for (size_t i = 0; i < w->march.lightings.count; i++) {
        const ty_lighting *lighting = &w->march.lightings.items[i];
        if (w->t < lighting->lit.low) {
            ahead->stop = ty_min(ahead->stop, lighting->lit.low);
        } else if (w->t < lighting->lit.high) {
            ahead->stop = ty_min(ahead->stop, lighting->lit.high);
            ahead->longest = ty_min(ahead->longest, ty_lighting_panel(lighting, w->t));
            lit = true;
        }
    }
    return lit;
}

/* Makes `veil` that of the march, which has crossed a stretch. */
static void advance(ty_march *march, ty_range along, ty_veil veil)
{
    const ty_scene *scene = march->cursor->media->stage->scene;
    if (ty_haze_veils(scene, march->sight))
        veil.glow = ty_haze_over(scene, march->segment, along, &march->veil, &veil);
    march->veil = veil;
}

/* Constant media that no lamp lights are integrated exactly. */
static void cross_exactly(walker *w, double stop)
{
    ty_rgb sigma = ty_rgb_all(0), emission = ty_rgb_all(0);
    for (size_t i = 0; i < w->march.active.count; i++) {
        const ty_passage *passage = w->march.active.items[i];
        if (!passage->empty) {
            sigma = ty_rgb_add(sigma, passage->volume->sigma_t);
            emission = ty_rgb_add(emission, passage->volume->emission);
        }
    }
    ty_veil veil = w->march.veil;
    for (int c = 0; c < 3; c++) {
        float stopped = -expm1f((float)ty_min(-sigma.at[c] * (stop - w->t), 40));
        float length = sigma.at[c] != 0 ? stopped / sigma.at[c] : (float)(stop - w->t);
        veil.glow.at[c] += veil.transmittance.at[c] * emission.at[c] * length;
        veil.transmittance.at[c] *= 1 - stopped;
    }
    double rate =
        (ty_rgb_peak(sigma) + 4 * ty_rgb_peak(emission)) * ty_rgb_peak(veil.transmittance);
    advance(&w->march, (ty_range){w->t, stop}, veil);
    w->slack = w->tolerance / rate;
    w->t = w->last_seen = stop;
}

/* Gauss panels share out the room evenly. Even steps keep their length to the last, so that their
 * error changes gently from ray to ray, and lengthen as less of them is seen. */
static double choose_length(const walker *w, const outlook *ahead, double room)
{
    double length = ty_min(ahead->longest, w->stride);
    if (!ahead->noisy)
        return room <= 1.1 * length ? room : room < 2 * length ? room / 2 : length;
    double hidden = w->march.sight == TY_SIGHT_DIRECT
                        ? 1 / sqrtf(sqrtf(ty_rgb_peak(w->march.veil.transmittance)))
                        : INFINITY;
    return ty_min(ty_min(length, ahead->steps * ty_min(hidden, most_lengthening)), room);
}

static float choose_budget(walker *w, const outlook *ahead, double length)
{
    double late = (double)w->panels++ / patience;
    double budget = ahead->noisy               ? even_budget
                    : w->march.lightings.noisy ? dappled_budget
                                               : plain_budget;
    return (float)(budget * w->tolerance * (1 + late * late) /
                   ty_clamp(ahead->seen / length / few_panels, 1, most_sharing));
}

static void try_panel(walker *w, const outlook *ahead)
{
    ty_media_cursor *cursor = w->march.cursor;
    double stop = ty_min(ahead->stop, ahead->covered), room = stop - w->t;
    double shortest = 1e-12 * (w->t + ty_magnitude(w->march.segment->ray.origin));
    double length = ty_max(choose_length(w, ahead, room), ty_min(shortest, room));
    ty_range along = {w->t, length == room ? stop : w->t + length};
    if (w->march.sight == TY_SIGHT_DIRECT)
        cursor->blur = ahead->noisy || !w->march.lightings.noisy ? 1 : dappled_blur;
    w->march.rule = ahead->noisy ? &cursor->media->even : &cursor->media->gauss;
    w->march.budget = length > 2 * shortest ? choose_budget(w, ahead, length) : INFINITY;

    ty_panel panel = cursor->media->kernels->integrate(&w->march, along);
    double change = 0.8 / sqrtf(sqrtf(panel.excess));
    if (panel.excess > 1) {
        w->stride = length * ty_clamp(change, 0.2, 0.5);
        cursor->counts.rejected++;
        return;
    }
    bool easy = change > (ahead->noisy ? 1 : 1.5);
    w->stride =
        easy ? ty_max(w->stride, length * ty_clamp(change, 2, 4)) : length * ty_max(change, 1);
    w->t = w->last_seen = along.high;
    w->slack = ty_min(w->tolerance / panel.rate, ahead->varies ? length / 4 : INFINITY);
    if (!isfinite(ty_rgb_grey(panel.veil.glow) + ty_rgb_grey(panel.veil.transmittance)))
        return;
    advance(&w->march, along, panel.veil);
    w->march.peak = ty_rgb_add(w->march.peak, panel.peak);
}

bool ty_veil_is_opaque(const ty_veil *veil, float gleam, double tolerance)
{
    for (int c = 0; c < 3; c++)
        if (!ty_is_unnoticed(veil->transmittance.at[c] * gleam, fminf(veil->glow.at[c], 1),
                             (float)tolerance / 2))
            return false;
    return true;
}

static ty_range walk(walker *w)
{
    while (w->t < w->end) {
        ty_heed(&w->march.cursor->worker->trap);
        outlook ahead = look_at_passages(w);
        if (ahead.covered == w->t) {
            w->t = ahead.stop;
            continue;
        }
        bool lit = ahead.scatters && look_at_lamps(w, &ahead);
        if (lit || ahead.varies)
            try_panel(w, &ahead);
        else
            cross_exactly(w, ahead.stop);
        if (ty_veil_is_opaque(&w->march.veil, w->gleam, w->tolerance)) {
            /* It may hide the sky, and yet not the sun that a neighbouring ray meets. */
            bool hides_all = w->gleam >= w->march.cursor->media->stage->glare;
            w->march.veil.transmittance = ty_rgb_all(0);
            return (ty_range){hides_all ? w->t : INFINITY, INFINITY};
        }
    }
    ty_range lengths = {w->last_seen - w->slack,
                        w->last_seen < w->end ? INFINITY : w->end + w->slack};
    for (size_t i = 0; i < w->march.active.count; i++)
        if (w->march.active.items[i]->empty)
            lengths.high = ty_min(lengths.high, w->march.active.items[i]->until);
    if (w->waiting.count > 0)
        lengths.high = ty_min(lengths.high, w->waiting.items[0]->along.low);
    double length = w->march.segment->length;
    if (isinf(length))
        return (ty_range){ty_max(lengths.low, w->last_seen / look_beyond), INFINITY};
    return ty_range_overlap(lengths, (ty_range){w->last_seen / look_beyond, length * look_beyond});
}

/* The passage with a peak that is nearest to the far end of the segment, or NULL. */
static const ty_passage *last_peaked(ty_passages passages, double end)
{
    const ty_passage *last = NULL;
    for (size_t i = 0; i < passages.count; i++) {
        const ty_passage *passage = passages.items[i];
        if (passage->volume->lobes.peak_share > 0 && passage->along.low < end &&
            (!last || ty_min(passage->along.high, end) >= ty_min(last->along.high, end)))
            last = passage;
    }
    return last;
}

/* Light that peaks have nudged shows the sky as it is, but no longer the surface behind: it shows
 * the ambient light there. So fog hides things as its full extinction says. */
static void blur_surface(walker *w, const ty_passage *last)
{
    const ty_ray *ray = &w->march.segment->ray;
    ty_nodes nodes;
    ty_ambient ambient;
    double t = ty_min(last->along.high, w->end);
    ty_rule_place(&w->march.cursor->media->even, ray, (ty_range){t, t}, &nodes);
    w->march.cursor->media->kernels->ambient(last->volume->ambience, &nodes, 1, ray->direction,
                                             &ambient);
    ty_veil *veil = &w->march.veil;
    for (int c = 0; c < 3; c++) {
        float nudged = veil->transmittance.at[c] * -expm1f(-w->march.peak.at[c]);
        veil->glow.at[c] += nudged * fmaxf(ambient.mean[c][0] + ambient.flow[c][0], 0);
        veil->transmittance.at[c] -= nudged;
    }
}

static ty_range walk_timed(walker *w)
{
    ty_media_counts *counts = &w->march.cursor->counts;
    double start = ty_stats_clock() - counts->tile_seconds;
    ty_range lengths = walk(w);
    counts->gather_seconds += TIMED_RAYS * (ty_stats_clock() - counts->tile_seconds - start);
    return lengths;
}

ty_gathered ty_gather(ty_media_cursor *cursor, const ty_segment *segment)
{
    const ty_setting *setting = &cursor->media->setting;
    ty_arena_mark mark = cursor->scratch->top;
    ty_sight sight = cursor->probing ? TY_SIGHT_AMBIENT : segment->sight;
    walker w = {
        .march = {.cursor = cursor,
                  .segment = segment,
                  .sight = sight,
                  .veil.transmittance = ty_rgb_all(1)},
        .tolerance = sight == TY_SIGHT_DIRECT
                         ? setting->tolerance / ty_clamp(sqrtf(segment->weight), 0.1, 1)
                         : setting->tolerance * TY_INDIRECT_SLACK,
        .waiting = ty_passages_find(cursor, segment,
                                    ty_min(segment->length * look_beyond, setting->horizon)),
        .end = ty_min(segment->length, setting->horizon),
        .stride = INFINITY,
    };
    if (w.waiting.count == 0)
        return (ty_gathered){w.march.veil, {0, segment->length * look_beyond}, false};
    w.march.active.items = TY_NEW_ARRAY(cursor->scratch, ty_passage *, w.waiting.count);
    overview(&w);
    const ty_passages all = w.waiting;
    cursor->blur = sight == TY_SIGHT_DIRECT ? 1 : TY_INDIRECT_BLUR;
    ty_range lengths = ++cursor->counts.gathered % TIMED_RAYS == 0 ? walk_timed(&w) : walk(&w);
    cursor->blur = 1;
    if (sight == TY_SIGHT_DIRECT && isfinite(segment->length) && ty_rgb_peak(w.march.peak) > 0 &&
        ty_rgb_peak(w.march.veil.transmittance) > 0)
        blur_surface(&w, last_peaked(all, w.end));
    ty_arena_rewind(cursor->scratch, mark);
    cursor->counts.panels += w.panels;
    return (ty_gathered){w.march.veil, lengths, w.intricate || w.march.lightings.intricate};
}

ty_beam_share ty_gather_transmittance(ty_media_cursor *cursor, size_t lamp, ty_vec3 point)
{
    const ty_media *media = cursor->media;
    const ty_fixture *fixture = &media->fixtures[lamp];
    ty_arena_mark mark = cursor->scratch->top;
    float weight = 1 / (float)fixture->bulb_count;
    ty_beam_share mean = {0};
    for (size_t i = 0; i < fixture->bulb_count; i++) {
        ty_blockers blockers = ty_blockers_of_point(cursor, &fixture->bulbs[i], point);
        ty_beam_share share = blockers.list.count > 0
                                  ? media->kernels->transmittance(cursor, &blockers, point)
                                  : (ty_beam_share){.straight = ty_rgb_all(1)};
        mean.straight = ty_rgb_step(mean.straight, share.straight, weight);
        mean.aureole = ty_rgb_step(mean.aureole, share.aureole, weight);
    }
    ty_arena_rewind(cursor->scratch, mark);
    cursor->counts.points++;
    return mean;
}
