#include "medium/iterator.h"

#include <stdlib.h>

#include "medium/density_profile.h"
#include "medium/empty_space.h"
#include "medium/step_size_estimate.h"
#include "render/multiscatter/radiance_cache.h"

/* Bounds are tried on no fewer panels than this, since they cost about as much as one. */
static const double least_stride = 2;

/* In steps. The search then goes on with longer ones, unless something else has ended the ray. */
static const double longest_search = 1024;

/* The pixel of a segment that lights something else, in radians. */
static const double indirect_pixel = 0.03;

enum { FEW_ITERATORS = 24 };

static void enter_layers(ty_medium_iterator *iterator, const ty_ray *ray)
{
    const ty_density_profile *profile = iterator->medium->profile;
    if (!profile->radial) {
        iterator->start = ty_dot(ray->origin, profile->line.direction);
        iterator->rate = ty_dot(ray->direction, profile->line.direction);
        iterator->layer = ty_density_profile_layer(
            profile, iterator->start + iterator->rate * iterator->along.low);
        return;
    }
    ty_ray local = ty_matrix_ray(&profile->frame.inverse, ray);
    iterator->rate = ty_length(local.direction);
    iterator->start = ty_dot(local.origin, local.direction) / iterator->rate;
    ty_vec3 closest = ty_ray_at(&local, -iterator->start / iterator->rate);
    iterator->miss = ty_dot(closest, closest);
    double past = iterator->start + iterator->rate * iterator->along.low;
    iterator->layer = ty_density_profile_layer(profile, sqrt(iterator->miss + past * past));
}

static void start(ty_medium_iterator *iterator, const ty_medium *medium, const ty_ray *ray,
                  ty_range along)
{
    const ty_density_profile *profile = medium->profile;
    iterator->medium = medium;
    iterator->along = along;
    iterator->until = INFINITY;
    iterator->panel = medium->panel;
    if (medium->field && !profile && !medium->bounds_pay && !medium->sparse)
        iterator->seen = ty_min(ty_range_width(along), 2 / ty_rgb_peak(medium->sigma_t));
    if (profile && profile->soft_width > 0) {
        iterator->soft = along.low > 0;
        iterator->panel = profile->soft_width;
    } else if (profile) {
        iterator->until = along.low;
        enter_layers(iterator, ray);
    } else if (medium->bounds_pay || medium->sparse) {
        iterator->until = along.low;
        iterator->stride = ty_range_width(along);
    }
}

static void cross_layer(ty_medium_iterator *iterator)
{
    const ty_density_profile *profile = iterator->medium->profile;
    const ty_profile_layer *layer = &profile->layers.items[iterator->layer];
    double bottom = iterator->layer > 0 ? layer[-1].top : -INFINITY, target;
    bool falls;
    if (profile->radial) {
        falls = iterator->start + iterator->rate * iterator->until < 0 && bottom > 0 &&
                bottom * bottom > iterator->miss;
        target = falls ? -sqrt(bottom * bottom - iterator->miss)
                       : sqrt(ty_max(layer->top * layer->top - iterator->miss, 0));
    } else {
        falls = iterator->rate < 0;
        target = falls ? bottom : layer->top;
    }
    iterator->until = iterator->rate != 0
                          ? ty_max((target - iterator->start) / iterator->rate, iterator->until)
                          : INFINITY;
    iterator->empty = layer->empty;
    iterator->ends_panel = true;
    iterator->layer = falls ? iterator->layer - 1 : iterator->layer + 1;
}

/* Looks twice as far as last time, and halves that until the bounds say something. */
static void look_ahead(ty_medium_iterator *iterator, const ty_ray *ray, double t, double tolerance)
{
    const ty_medium *medium = iterator->medium;
    double least = ty_max(least_stride * medium->panel, 1e-9 * t);
    for (double stride = ty_min(2 * iterator->stride, iterator->along.high - t);; stride /= 2) {
        stride = stride < 2 * least ? least : stride;
        ty_range bounds =
            ty_medium_bound(medium, ray, (ty_range){t, ty_min(t + stride, iterator->along.high)});
        bool even = ty_grain_is_even(medium, bounds, stride, tolerance);
        iterator->empty = ty_grain_is_empty(medium, bounds, stride, tolerance);
        if (iterator->empty || even || stride == least) {
            iterator->stride = iterator->empty || even ? stride : stride / 2;
            iterator->until = t + stride;
            iterator->panel = even ? INFINITY : medium->panel;
            iterator->ends_panel = iterator->empty || even;
            return;
        }
    }
}

/* A step that misses a chord through a bulge of the medium's own grain misses less than a pixel of
 * its outline, so the search may take longer ones than the panels do. */
static double searching_step(const ty_medium *medium, const ty_media_cursor *cursor,
                             const ty_segment *segment, double t)
{
    double pixel =
        segment->sight == TY_RAY_CAMERA && !cursor->probing
            ? cursor->media->finest_cell *
                  ty_camera_pixel_size(&cursor->media->scene->camera, ty_ray_at(&segment->ray, t))
            : indirect_pixel * (t + medium->steps);
    return ty_max(medium->steps / TY_LANES, sqrt(1.5 * medium->steps * pixel));
}

/* Searches once the last panel has run out into clear air. */
static void look_for_clearing(ty_medium_iterator *iterator, ty_media_cursor *cursor,
                              const ty_segment *segment, double t)
{
    iterator->empty = iterator->ends_panel = false;
    iterator->until = nextafter(t, INFINITY);
    if (iterator->filled >> TY_LANES / 2 != 0)
        return;
    double step = ty_min(searching_step(iterator->medium, cursor, segment, t),
                         ty_range_width(iterator->along) / TY_LANES);
    ty_range along = {t, ty_min(t + longest_search * step, iterator->along.high)};
    double end = ty_clearing_end(cursor, iterator->medium, &segment->ray, along, step);
    iterator->filled = end < along.high ? ~0u : 0;
    if (end > t + iterator->medium->steps / TY_LANES || end == along.high) {
        iterator->empty = iterator->ends_panel = true;
        iterator->until = ty_max(end, iterator->until);
    }
}

void ty_medium_iterator_advance(ty_medium_iterator *iterator, ty_media_cursor *cursor,
                                const ty_segment *segment, double t, double tolerance)
{
    while (iterator->until <= t)
        if (iterator->medium->profile)
            cross_layer(iterator);
        else if (iterator->medium->sparse)
            look_for_clearing(iterator, cursor, segment, t);
        else
            look_ahead(iterator, &segment->ray, t, tolerance);
}

static int compare_starts(const void *a, const void *b)
{
    const ty_medium_iterator *first = *(ty_medium_iterator *const *)a,
                             *second = *(ty_medium_iterator *const *)b;
    if (first->along.low != second->along.low)
        return first->along.low < second->along.low ? -1 : 1;
    return first->medium->number < second->medium->number
               ? -1
               : first->medium->number > second->medium->number;
}

/* They come from the BVH nearly in order, and are mostly few. */
static void sort(ty_medium_iterators *iterators)
{
    if (iterators->count > FEW_ITERATORS) {
        qsort(iterators->items, iterators->count, sizeof(ty_medium_iterator *), compare_starts);
        return;
    }
    for (size_t i = 1; i < iterators->count; i++)
        for (ty_medium_iterator **at = &iterators->items[i];
             at > iterators->items && compare_starts(at - 1, at) > 0; at--) {
            ty_medium_iterator *later = at[-1];
            at[-1] = at[0];
            at[0] = later;
        }
}

ty_medium_iterators ty_medium_iterators_find(ty_media_cursor *cursor, const ty_segment *segment,
                                             double reach)
{
    const ty_media *media = cursor->media;
    ty_medium_iterators iterators = {0};
    ty_bvh_walk walk;
    ty_bvh_walk_start(&walk, &media->bvh, &segment->ray, 0);
    for (uint32_t item; ty_bvh_walk_next(&walk, reach, &item);) {
        const ty_container *container = &media->containers.items[item];
        if (container->flags & segment->hidden)
            continue;
        const ty_spans *spans =
            ty_container_spans(container, &cursor->probe, &segment->ray, (ty_range){0, reach});
        for (size_t i = 0; i < spans->count; i++)
            for (size_t j = 0; j < container->medium_count; j++) {
                const ty_radiance_cache *radiance_cache = container->media[j].radiance_cache;
                if (cursor->probing && radiance_cache &&
                    !ty_radiance_cache_is_solved(radiance_cache))
                    continue;
                ty_medium_iterator *iterator = TY_NEW(cursor->scratch, ty_medium_iterator);
                start(iterator, &container->media[j], &segment->ray, spans->items[i]);
                TY_PUSH(cursor->scratch, iterators) = iterator;
            }
    }
    sort(&iterators);
    return iterators;
}
