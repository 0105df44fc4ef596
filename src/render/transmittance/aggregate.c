#include "render/transmittance/aggregate.h"

#include <stdlib.h>

#include "render/march/screen_plan.h"

/* So many containers are each worth their own tables, if they are this much larger than the next.
 */
enum { FEW_CONTAINERS = 8 };
static const double outstanding = 4;

/* Samples across a container at the usual tolerance, if its density is constant, smooth or noisy.
 */
static const double constant_samples = 12, smooth_samples = 12, noisy_samples = 32;

/* Where there is a crowd, the finest cells of light grids are this much wider. */
static const double softening = 1.4;

static double size_of(const ty_container *container)
{
    return ty_magnitude(ty_box_size(container->bounds));
}

static int compare_sizes(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static void enlist(ty_container *container, double tolerance)
{
    container->aggregated = true;
    double size = ty_container_width(container) * sqrt(tolerance / TY_DEFAULT_TOLERANCE);
    for (ty_medium *medium = container->media; medium < container->media + container->medium_count;
         medium++) {
        double samples = !medium->field  ? constant_samples
                         : medium->noisy ? noisy_samples
                                         : smooth_samples;
        medium->panel = medium->steps = TY_LANES * size / samples;
    }
}

static bool is_grey(const ty_medium *medium)
{
    ty_rgb tint = ty_rgb_sub(medium->sigma_t, ty_rgb_all(medium->sigma_t.r));
    return medium->channels == 1 && ty_rgb_peak(tint) <= 1e-4f * ty_rgb_peak(medium->sigma_t);
}

/* It is physical so that it dims every bulb; its tiles see to those that a container holds. */
static void stand_in(ty_arena *arena, const ty_media *media, ty_container *crowd,
                     double typical_size)
{
    ty_medium *sum = TY_NEW(arena, ty_medium);
    *sum = (ty_medium){.container = crowd,
                       .sigma_t = ty_rgb_all(1),
                       .dims = true,
                       .channels = 1,
                       .panel = typical_size,
                       .is_aggregate = true};
    *crowd = (ty_container){.bounds = ty_box_nothing(),
                            .media = sum,
                            .medium_count = 1,
                            .physical = true,
                            .opacity = 1};
    for (size_t i = 0; i < media->containers.count; i++) {
        const ty_container *container = &media->containers.items[i];
        sum->number += (uint32_t)container->medium_count;
        if (!container->aggregated || !container->dims)
            continue;
        crowd->dims = true;
        crowd->bounds = ty_box_join(crowd->bounds, container->bounds);
        for (size_t j = 0; j < container->medium_count; j++)
            sum->channels = is_grey(&container->media[j]) ? sum->channels : 3;
    }
    crowd->ellipsoid = ty_ellipsoid_of_box(crowd->bounds);
}

static ty_box caster_box(const void *casters, size_t item)
{
    return ((const ty_container *const *)casters)[item]->bounds;
}

void ty_aggregate_form(ty_arena *arena, ty_media *media)
{
    TY_LIST(double) sizes = {0};
    for (size_t i = 0; i < media->containers.count; i++)
        if (ty_box_is_finite(media->containers.items[i].bounds))
            TY_PUSH(arena, sizes) = size_of(&media->containers.items[i]);
    if (sizes.count <= FEW_CONTAINERS)
        return;
    qsort(sizes.items, sizes.count, sizeof *sizes.items, compare_sizes);

    size_t count = 0;
    for (size_t i = 0; i < media->containers.count; i++) {
        ty_container *container = &media->containers.items[i];
        if (ty_box_is_finite(container->bounds) &&
            size_of(container) <= outstanding * sizes.items[FEW_CONTAINERS])
            enlist(container, media->scene->options.tolerance);
        else
            media->casters[count++] = container;
    }
    ty_container *crowd = TY_NEW(arena, ty_container);
    stand_in(arena, media, crowd, sizes.items[sizes.count / 2]);
    media->casters[count++] = crowd;
    media->finest_cell *= softening;
    media->caster_bvh = ty_bvh_build(arena, &(ty_bvh_source){count, caster_box, media->casters, 1});
}
