#include "render/indirect/murk.h"

/* Octets of samples over the way through a medium that varies. */
enum { DEPTH_OCTETS = 2 };

ty_murk ty_murk_find(ty_media_cursor *cursor, const ty_ray *ray, ty_range along, unsigned hidden)
{
    const ty_media *media = cursor->media;
    ty_murk murk = {.ray = *ray};
    ty_bvh_walk walk;
    along.high = ty_min(along.high, media->sampling.horizon);
    ty_bvh_walk_start(&walk, &media->bvh, ray, along.low);
    for (uint32_t item; ty_bvh_walk_next(&walk, along.high, &item);) {
        const ty_container *container = &media->containers.items[item];
        const ty_spans *spans = container->flags & hidden
                                    ? NULL
                                    : ty_container_spans(container, &cursor->probe, ray, along);
        for (size_t i = 0; spans && i < spans->count; i++)
            TY_PUSH(cursor->scratch, murk.stays) = (ty_stay){container, spans->items[i]};
    }
    return murk;
}

static void sample(const ty_medium *medium, const ty_ray *ray, const double places[TY_LANES],
                   ty_float8 density[3])
{
    ty_nodes nodes;
    for (int i = 0; i < TY_LANES; i++)
        ty_nodes_set(&nodes, i, ty_ray_at(ray, places[i]));
    ty_medium_sample(medium, &nodes, density);
}

static ty_rgba depth_of(const ty_medium *medium, const ty_ray *ray, ty_range stretch)
{
    int octets = medium->field ? DEPTH_OCTETS : 1;
    double step = ty_range_width(stretch) / (octets * TY_LANES), places[TY_LANES];
    ty_rgba sum = {0};
    for (int k = 0; k < octets; k++) {
        ty_float8 density[3];
        for (int i = 0; i < TY_LANES; i++)
            places[i] = stretch.low + (k * TY_LANES + i + 0.5) * step;
        sample(medium, ray, places, density);
        for (int i = 0; i < TY_LANES; i++)
            sum += (ty_rgba){density[0][i], density[1][i], density[2][i], 0};
    }
    return sum * ty_rgba_of(&medium->sigma_t) * (float)step;
}

ty_rgba ty_murk_passes(const ty_murk *murk, ty_range stretch, bool dimmed)
{
    ty_rgba depth = {0};
    for (size_t k = 0; k < murk->stays.count; k++) {
        const ty_container *container = murk->stays.items[k].container;
        ty_range part = ty_range_overlap(stretch, murk->stays.items[k].range);
        for (size_t i = 0;
             i < container->medium_count && part.low < part.high && (dimmed || container->physical);
             i++)
            depth += depth_of(&container->media[i], &murk->ray, part);
    }
    return (ty_rgba){expf(-depth[0]), expf(-depth[1]), expf(-depth[2]), 0};
}

static void add_medium(ty_murk_sample *sum, const ty_medium *medium, const ty_float8 density[3],
                       ty_float8 mu, ty_float8 focus)
{
    ty_float8 phase[3];
    ty_phase_at(&medium->phase, mu, phase);
    float gain = medium->ignores_photons ? 0 : medium->light_gain,
          mean = ty_phase_mean(&medium->phase);
    for (int c = 0; c < 3; c++) {
        sum->extinction[c] += density[c] * medium->sigma_t.at[c];
        sum->scattered[c] +=
            density[c] * (medium->sigma_s.at[c] * gain) * (mean + (phase[c] - mean) * focus);
    }
}

ty_murk_sample ty_murk_at(const ty_murk *murk, const double places[TY_LANES], ty_float8 mu,
                          ty_float8 focus)
{
    ty_murk_sample sum = {0};
    for (size_t k = 0; k < murk->stays.count; k++) {
        const ty_stay *stay = &murk->stays.items[k];
        if (stay->range.high < places[0] || stay->range.low > places[TY_LANES - 1])
            continue;
        ty_float8 within, density[3];
        for (int i = 0; i < TY_LANES; i++)
            within[i] = places[i] >= stay->range.low && places[i] < stay->range.high;
        for (size_t i = 0; i < stay->container->medium_count; i++) {
            sample(&stay->container->media[i], &murk->ray, places, density);
            for (int c = 0; c < 3; c++)
                density[c] *= within;
            add_medium(&sum, &stay->container->media[i], density, mu, focus);
        }
    }
    return sum;
}
