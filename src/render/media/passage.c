#include "render/media/passage.h"

#include <stdlib.h>

#include "render/media/ambience.h"
#include "render/media/clearing.h"
#include "render/media/grain.h"
#include "render/media/profile.h"

/* Bounds are tried on no fewer panels than this, since they cost about as much as one. */
static const double least_stride = 2;

/* In steps. The search then goes on with longer ones, unless something else has ended the ray. */
static const double longest_search = 1024;

/* The pixel of a segment that lights something else, in radians. */
static const double indirect_pixel = 0.03;

enum { FEW_PASSAGES = 24 };

static void enter_layers(ty_passage *passage, const ty_ray *ray)
{
    const ty_profile *profile = passage->volume->profile;
    if (!profile->radial) {
        passage->start = ty_dot(ray->origin, profile->line.direction);
        passage->rate = ty_dot(ray->direction, profile->line.direction);
        passage->layer =
            ty_profile_layer(profile, passage->start + passage->rate * passage->along.low);
        return;
    }
    ty_ray local = ty_matrix_ray(&profile->frame.inverse, ray);
    passage->rate = ty_length(local.direction);
    passage->start = ty_dot(local.origin, local.direction) / passage->rate;
    ty_vec3 closest = ty_ray_at(&local, -passage->start / passage->rate);
    passage->miss = ty_dot(closest, closest);
    double past = passage->start + passage->rate * passage->along.low;
    passage->layer = ty_profile_layer(profile, sqrt(passage->miss + past * past));
}

static void start(ty_passage *passage, const ty_volume *volume, const ty_ray *ray, ty_range along)
{
    const ty_profile *profile = volume->profile;
    passage->volume = volume;
    passage->along = along;
    passage->until = INFINITY;
    passage->panel = volume->panel;
    if (volume->field && !profile && !volume->bounds_pay && !volume->sparse)
        passage->seen = ty_min(ty_range_width(along), 2 / ty_rgb_peak(volume->sigma_t));
    if (profile && profile->soft_width > 0) {
        passage->soft = along.low > 0;
        passage->panel = profile->soft_width;
    } else if (profile) {
        passage->until = along.low;
        enter_layers(passage, ray);
    } else if (volume->bounds_pay || volume->sparse) {
        passage->until = along.low;
        passage->stride = ty_range_width(along);
    }
}

static void cross_layer(ty_passage *passage)
{
    const ty_profile *profile = passage->volume->profile;
    const ty_cell_run *layer = &profile->layers.items[passage->layer];
    double bottom = passage->layer > 0 ? layer[-1].top : -INFINITY, target;
    bool falls;
    if (profile->radial) {
        falls = passage->start + passage->rate * passage->until < 0 && bottom > 0 &&
                bottom * bottom > passage->miss;
        target = falls ? -sqrt(bottom * bottom - passage->miss)
                       : sqrt(ty_max(layer->top * layer->top - passage->miss, 0));
    } else {
        falls = passage->rate < 0;
        target = falls ? bottom : layer->top;
    }
    passage->until = passage->rate != 0
                         ? ty_max((target - passage->start) / passage->rate, passage->until)
                         : INFINITY;
    passage->empty = layer->empty;
    passage->ends_panel = true;
    passage->layer = falls ? passage->layer - 1 : passage->layer + 1;
}

/* Looks twice as far as last time, and halves that until the bounds say something. */
static void look_ahead(ty_passage *passage, const ty_ray *ray, double t, double tolerance)
{
    const ty_volume *volume = passage->volume;
    double least = ty_max(least_stride * volume->panel, 1e-9 * t);
    for (double stride = ty_min(2 * passage->stride, passage->along.high - t);; stride /= 2) {
        stride = stride < 2 * least ? least : stride;
        ty_range bounds =
            ty_volume_bound(volume, ray, (ty_range){t, ty_min(t + stride, passage->along.high)});
        bool even = ty_grain_is_even(volume, bounds, stride, tolerance);
        passage->empty = ty_grain_is_empty(volume, bounds, stride, tolerance);
        if (passage->empty || even || stride == least) {
            passage->stride = passage->empty || even ? stride : stride / 2;
            passage->until = t + stride;
            passage->panel = even ? INFINITY : volume->panel;
            passage->ends_panel = passage->empty || even;
            return;
        }
    }
}

/* A step that misses a chord through a bulge of the volume's own grain misses less than a pixel of
 * its outline, so the search may take longer ones than the panels do. */
static double searching_step(const ty_volume *volume, const ty_media_cursor *cursor,
                             const ty_segment *segment, double t)
{
    double pixel =
        segment->sight == TY_SIGHT_DIRECT && !cursor->probing
            ? cursor->media->finest_cell *
                  ty_view_pixel_size(&cursor->media->stage->view, ty_ray_at(&segment->ray, t))
            : indirect_pixel * (t + volume->steps);
    return ty_max(volume->steps / TY_OCTET, sqrt(1.5 * volume->steps * pixel));
}

/* Searches once the last panel has run out into clear air. */
static void look_for_clearing(ty_passage *passage, ty_media_cursor *cursor,
                              const ty_segment *segment, double t)
{
    passage->empty = passage->ends_panel = false;
    passage->until = nextafter(t, INFINITY);
    if (passage->filled >> TY_OCTET / 2 != 0)
        return;
    double step = ty_min(searching_step(passage->volume, cursor, segment, t),
                         ty_range_width(passage->along) / TY_OCTET);
    ty_range along = {t, ty_min(t + longest_search * step, passage->along.high)};
    double end = ty_clearing_end(cursor, passage->volume, &segment->ray, along, step);
    passage->filled = end < along.high ? ~0u : 0;
    if (end > t + passage->volume->steps / TY_OCTET || end == along.high) {
        passage->empty = passage->ends_panel = true;
        passage->until = ty_max(end, passage->until);
    }
}

void ty_passage_advance(ty_passage *passage, ty_media_cursor *cursor, const ty_segment *segment,
                        double t, double tolerance)
{
    while (passage->until <= t)
        if (passage->volume->profile)
            cross_layer(passage);
        else if (passage->volume->sparse)
            look_for_clearing(passage, cursor, segment, t);
        else
            look_ahead(passage, &segment->ray, t, tolerance);
}

static int compare_starts(const void *a, const void *b)
{
    const ty_passage *first = *(ty_passage *const *)a, *second = *(ty_passage *const *)b;
    if (first->along.low != second->along.low)
        return first->along.low < second->along.low ? -1 : 1;
    return first->volume->number < second->volume->number
               ? -1
               : first->volume->number > second->volume->number;
}

/* They come from the BVH nearly in order, and are mostly few. */
static void sort(ty_passages *passages)
{
    if (passages->count > FEW_PASSAGES) {
        qsort(passages->items, passages->count, sizeof(ty_passage *), compare_starts);
        return;
    }
    for (size_t i = 1; i < passages->count; i++)
        for (ty_passage **at = &passages->items[i];
             at > passages->items && compare_starts(at - 1, at) > 0; at--) {
            ty_passage *later = at[-1];
            at[-1] = at[0];
            at[0] = later;
        }
}

ty_passages ty_passages_find(ty_media_cursor *cursor, const ty_segment *segment, double reach)
{
    const ty_media *media = cursor->media;
    ty_passages passages = {0};
    ty_bvh_walk walk;
    ty_bvh_walk_start(&walk, &media->bvh, &segment->ray, 0);
    for (uint32_t item; ty_bvh_walk_next(&walk, reach, &item);) {
        const ty_vessel *vessel = &media->vessels.items[item];
        if (vessel->flags & segment->hidden)
            continue;
        const ty_spans *spans =
            ty_vessel_spans(vessel, &cursor->probe, &segment->ray, (ty_range){0, reach});
        for (size_t i = 0; i < spans->count; i++)
            for (size_t j = 0; j < vessel->volume_count; j++) {
                const ty_ambience *ambience = vessel->volumes[j].ambience;
                if (cursor->probing && ambience && !ty_ambience_is_solved(ambience))
                    continue;
                ty_passage *passage = TY_NEW(cursor->scratch, ty_passage);
                start(passage, &vessel->volumes[j], &segment->ray, spans->items[i]);
                TY_PUSH(cursor->scratch, passages) = passage;
            }
    }
    sort(&passages);
    return passages;
}
