#include "medium/aggregate.h"

#include <stdlib.h>

/* So many containers are each worth their own tables, if they are this much larger than the next.
 */
enum { FEW_CONTAINERS = 8 };
static const double outstanding = 4;

/* The steps across a container: one for each cell of its density's finest lattice, within these. */
static const double fewest_steps = 12, most_steps = 32;

static double size_of(const ty_container *container)
{
    return ty_magnitude(ty_box_size(container->bounds));
}

static int larger_first(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static void aggregate(ty_container *container, double fineness)
{
    container->aggregated = true;
    double width = ty_container_width(container);
    for (size_t i = 0; i < container->medium_count; i++) {
        ty_medium *medium = &container->media[i];
        double cells = medium->field ? width / ty_field_analyse(medium->field).grain : 0;
        double panel = TY_LANES * width / (fineness * ty_clamp(cells, fewest_steps, most_steps));
        medium->step =
            (ty_step_size){panel, .high_frequency = cells > fewest_steps, .suggested = panel};
    }
}

void ty_aggregate_choose(ty_arena *scratch, ty_media *media, double fineness)
{
    TY_LIST(double) sizes = {0};
    for (ty_container *own = media->containers.items; own < TY_END(media->containers); own++)
        if (ty_box_is_finite(own->bounds))
            TY_PUSH(scratch, sizes) = size_of(own);
    if (sizes.count <= FEW_CONTAINERS)
        return;
    qsort(sizes.items, sizes.count, sizeof *sizes.items, larger_first);
    for (ty_container *own = media->containers.items; own < TY_END(media->containers); own++)
        if (ty_box_is_finite(own->bounds) &&
            size_of(own) <= outstanding * sizes.items[FEW_CONTAINERS])
            aggregate(own, fineness);
}
