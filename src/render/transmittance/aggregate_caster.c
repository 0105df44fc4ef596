#include "render/transmittance/aggregate_caster.h"

static bool is_grey(const ty_medium *medium)
{
    ty_rgb sigma = medium->sigma_t, tint = ty_rgb_sub(sigma, ty_rgb_all(sigma.r));
    return medium->channels == 1 && ty_rgb_peak(tint) <= 1e-4f * ty_rgb_peak(sigma);
}

/* The geometric mean of the aggregated containers' sizes. */
static double typical_size(const ty_media *media)
{
    double sum = 0, count = 0;
    for (const ty_container *own = media->containers.items; own < TY_END(media->containers); own++)
        if (own->aggregated) {
            sum += log(ty_magnitude(ty_box_size(own->bounds)));
            count++;
        }
    return exp(sum / count);
}

/* The container is marked physical, so that it attenuates every light. Its pages apply
 * attenuation_start.h to each real container themselves. */
const ty_medium *ty_aggregate_caster(ty_arena *arena, const ty_media *media)
{
    ty_container *all = TY_NEW(arena, ty_container);
    ty_medium *sum = TY_NEW(arena, ty_medium);
    *sum = (ty_medium){.container = all,
                       .number = (uint32_t)media->all.count,
                       .sigma_t = ty_rgb_all(1),
                       .delta.sigma_t = ty_rgb_all(1),
                       .attenuates = true,
                       .channels = 1,
                       .step.panel = typical_size(media)};
    *all = (ty_container){.bounds = ty_box_nothing(),
                          .media = sum,
                          .medium_count = 1,
                          .physical = true,
                          .opacity = 1};
    for (size_t i = 0; i < media->all.count; i++) {
        const ty_medium *medium = media->all.items[i];
        if (!medium->container->aggregated || !medium->container->attenuates)
            continue;
        all->attenuates = true;
        all->bounds = ty_box_join(all->bounds, medium->container->bounds);
        sum->channels = is_grey(medium) ? sum->channels : 3;
    }
    all->ellipsoid = ty_ellipsoid_of_box(all->bounds);
    return sum;
}
