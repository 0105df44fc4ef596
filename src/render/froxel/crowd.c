#include "render/froxel/crowd.h"

#include <stdlib.h>

#include "render/media/plan.h"

/* So many vessels are each worth their own tables, if they are this much larger than the next. */
enum { FEW_VESSELS = 8 };
static const double outstanding = 4;

/* Samples across a vessel at the usual tolerance, if its density is constant, smooth or noisy. */
static const double constant_samples = 12, smooth_samples = 12, noisy_samples = 32;

/* Where there is a crowd, the finest cells of light grids are this much wider. */
static const double softening = 1.4;

static double size_of(const ty_vessel *vessel)
{
    return ty_magnitude(ty_box_size(vessel->bounds));
}

static int compare_sizes(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static void enlist(ty_vessel *vessel, double tolerance)
{
    vessel->crowded = true;
    double size = ty_vessel_girth(vessel) * sqrt(tolerance / TY_USUAL_TOLERANCE);
    for (ty_volume *volume = vessel->volumes; volume < vessel->volumes + vessel->volume_count;
         volume++) {
        double samples = !volume->field  ? constant_samples
                         : volume->noisy ? noisy_samples
                                         : smooth_samples;
        volume->panel = volume->steps = TY_OCTET * size / samples;
    }
}

static bool is_grey(const ty_volume *volume)
{
    ty_rgb tint = ty_rgb_sub(volume->sigma_t, ty_rgb_all(volume->sigma_t.r));
    return volume->channels == 1 && ty_rgb_peak(tint) <= 1e-4f * ty_rgb_peak(volume->sigma_t);
}

/* It is physical so that it dims every bulb; its tiles see to those that a vessel holds. */
static void stand_in(ty_arena *arena, const ty_media *media, ty_vessel *crowd, double typical_size)
{
    ty_volume *sum = TY_NEW(arena, ty_volume);
    *sum = (ty_volume){.vessel = crowd,
                       .sigma_t = ty_rgb_all(1),
                       .dims = true,
                       .channels = 1,
                       .panel = typical_size,
                       .is_crowd = true};
    *crowd = (ty_vessel){.bounds = ty_box_nothing(),
                         .volumes = sum,
                         .volume_count = 1,
                         .physical = true,
                         .opacity = 1};
    for (size_t i = 0; i < media->vessels.count; i++) {
        const ty_vessel *vessel = &media->vessels.items[i];
        sum->number += (uint32_t)vessel->volume_count;
        if (!vessel->crowded || !vessel->dims)
            continue;
        crowd->dims = true;
        crowd->bounds = ty_box_join(crowd->bounds, vessel->bounds);
        for (size_t j = 0; j < vessel->volume_count; j++)
            sum->channels = is_grey(&vessel->volumes[j]) ? sum->channels : 3;
    }
    crowd->girth = ty_girth_of_box(crowd->bounds);
}

static ty_box caster_box(const void *casters, size_t item)
{
    return ((const ty_vessel *const *)casters)[item]->bounds;
}

void ty_crowd_form(ty_arena *arena, ty_media *media)
{
    TY_LIST(double) sizes = {0};
    for (size_t i = 0; i < media->vessels.count; i++)
        if (ty_box_is_finite(media->vessels.items[i].bounds))
            TY_PUSH(arena, sizes) = size_of(&media->vessels.items[i]);
    if (sizes.count <= FEW_VESSELS)
        return;
    qsort(sizes.items, sizes.count, sizeof *sizes.items, compare_sizes);

    size_t count = 0;
    for (size_t i = 0; i < media->vessels.count; i++) {
        ty_vessel *vessel = &media->vessels.items[i];
        if (ty_box_is_finite(vessel->bounds) &&
            size_of(vessel) <= outstanding * sizes.items[FEW_VESSELS])
            enlist(vessel, media->stage->options.tolerance);
        else
            media->casters[count++] = vessel;
    }
    ty_vessel *crowd = TY_NEW(arena, ty_vessel);
    stand_in(arena, media, crowd, sizes.items[sizes.count / 2]);
    media->casters[count++] = crowd;
    media->finest_cell *= softening;
    media->caster_bvh = ty_bvh_build(arena, &(ty_bvh_source){count, caster_box, media->casters, 1});
}
