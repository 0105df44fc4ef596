#include "render/march/active_medium.h"

#include <stdlib.h>

#include "medium/density_profile.h"

/* Ending a panel at every wall costs as much as the square of the number of media that overlap. So
 * where a ray has more intervals than this, panels cross the walls of the faint ones, which could
 * change a pixel by no more than `faint`. */
enum { FEW_INTERVALS = 16 };
static const double faint = 0.5;

static int compare_starts(const void *a, const void *b)
{
    const ty_medium_iterator *first = &(*(ty_active_medium *const *)a)->iterator;
    const ty_medium_iterator *second = &(*(ty_active_medium *const *)b)->iterator;
    if (first->along.low != second->along.low)
        return first->along.low < second->along.low ? -1 : 1;
    return (first->medium->number > second->medium->number) -
           (first->medium->number < second->medium->number);
}

/* They come from the BVH nearly in order, and are mostly few, which suits an insertion sort. */
static void sort(ty_active_media *media)
{
    if (media->count > FEW_INTERVALS) {
        qsort(media->items, media->count, sizeof(ty_active_medium *), compare_starts);
        return;
    }
    for (size_t i = 1; i < media->count; i++)
        for (ty_active_medium **at = &media->items[i];
             at > media->items && compare_starts(at - 1, at) > 0; at--) {
            ty_active_medium *later = at[-1];
            at[-1] = at[0];
            at[0] = later;
        }
}

static void choose_sampling(ty_active_medium *own, size_t interval_count)
{
    const ty_medium *medium = own->iterator.medium;
    double most = medium->peak_density * medium->error_scale * ty_range_width(own->iterator.along);
    bool fades_out = medium->profile && medium->profile->soft_width > 0;
    own->is_faint =
        interval_count > FEW_INTERVALS && most <= faint && !medium->container->aggregated;
    own->is_projected = own->is_faint || fades_out || medium->container->aggregated;
}

ty_active_media ty_active_media_make(ty_march_thread *thread, const ty_march_query *query,
                                     const ty_medium_ray *ray, const ty_medium_intervals *intervals)
{
    ty_active_media media = {
        .items = TY_NEW_ARRAY(thread->scratch, ty_active_medium *, intervals->count)};
    for (size_t i = 0; i < intervals->count; i++) {
        const ty_medium *medium = intervals->items[i].medium;
        if (query->physical_only && !medium->container->physical)
            continue;
        ty_active_medium *own = media.items[media.count++] =
            TY_NEW(thread->scratch, ty_active_medium);
        own->gives_light = query->type != TY_RAY_TRANSMITTANCE;
        if (query->type == TY_RAY_CAMERA)
            own->radiance_source = thread->marcher->radiance_sources[medium->number];
        ty_medium_iterator_start(&own->iterator, ray, intervals->items[i]);
        choose_sampling(own, intervals->count);
    }
    sort(&media);
    return media;
}
