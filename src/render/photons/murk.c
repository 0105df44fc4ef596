#include "render/photons/murk.h"

/* Octets of samples over the way through a medium that varies. */
enum { DEPTH_OCTETS = 2 };

ty_murk ty_murk_find(ty_media_cursor *cursor, const ty_ray *ray, ty_range along, unsigned hidden)
{
    const ty_media *media = cursor->media;
    ty_murk murk = {.ray = *ray};
    ty_bvh_walk walk;
    along.high = ty_min(along.high, media->setting.horizon);
    ty_bvh_walk_start(&walk, &media->bvh, ray, along.low);
    for (uint32_t item; ty_bvh_walk_next(&walk, along.high, &item);) {
        const ty_vessel *vessel = &media->vessels.items[item];
        const ty_spans *spans =
            vessel->flags & hidden ? NULL : ty_vessel_spans(vessel, &cursor->probe, ray, along);
        for (size_t i = 0; spans && i < spans->count; i++)
            TY_PUSH(cursor->scratch, murk.stays) = (ty_stay){vessel, spans->items[i]};
    }
    return murk;
}

static void sample(const ty_volume *volume, const ty_ray *ray, const double places[TY_OCTET],
                   ty_octet density[3])
{
    ty_nodes nodes;
    for (int i = 0; i < TY_OCTET; i++)
        ty_nodes_set(&nodes, i, ty_ray_at(ray, places[i]));
    ty_volume_sample(volume, &nodes, density);
}

static ty_tone depth_of(const ty_volume *volume, const ty_ray *ray, ty_range stretch)
{
    int octets = volume->field ? DEPTH_OCTETS : 1;
    double step = ty_range_width(stretch) / (octets * TY_OCTET), places[TY_OCTET];
    ty_tone sum = {0};
    for (int k = 0; k < octets; k++) {
        ty_octet density[3];
        for (int i = 0; i < TY_OCTET; i++)
            places[i] = stretch.low + (k * TY_OCTET + i + 0.5) * step;
        sample(volume, ray, places, density);
        for (int i = 0; i < TY_OCTET; i++)
            sum += (ty_tone){density[0][i], density[1][i], density[2][i], 0};
    }
    return sum * ty_tone_of(&volume->sigma_t) * (float)step;
}

ty_tone ty_murk_passes(const ty_murk *murk, ty_range stretch, bool dimmed)
{
    ty_tone depth = {0};
    for (size_t k = 0; k < murk->stays.count; k++) {
        const ty_vessel *vessel = murk->stays.items[k].vessel;
        ty_range part = ty_range_overlap(stretch, murk->stays.items[k].range);
        for (size_t i = 0;
             i < vessel->volume_count && part.low < part.high && (dimmed || vessel->physical); i++)
            depth += depth_of(&vessel->volumes[i], &murk->ray, part);
    }
    return (ty_tone){expf(-depth[0]), expf(-depth[1]), expf(-depth[2]), 0};
}

static void add_volume(ty_murk_sample *sum, const ty_volume *volume, const ty_octet density[3],
                       ty_octet mu, ty_octet focus)
{
    ty_octet phase[3];
    ty_phase_at(&volume->phase, mu, phase);
    float gain = volume->ignores_photons ? 0 : volume->lamp_gain,
          mean = ty_phase_mean(&volume->phase);
    for (int c = 0; c < 3; c++) {
        sum->extinction[c] += density[c] * volume->sigma_t.at[c];
        sum->scattered[c] +=
            density[c] * (volume->sigma_s.at[c] * gain) * (mean + (phase[c] - mean) * focus);
    }
}

ty_murk_sample ty_murk_at(const ty_murk *murk, const double places[TY_OCTET], ty_octet mu,
                          ty_octet focus)
{
    ty_murk_sample sum = {0};
    for (size_t k = 0; k < murk->stays.count; k++) {
        const ty_stay *stay = &murk->stays.items[k];
        if (stay->range.high < places[0] || stay->range.low > places[TY_OCTET - 1])
            continue;
        ty_octet within, density[3];
        for (int i = 0; i < TY_OCTET; i++)
            within[i] = places[i] >= stay->range.low && places[i] < stay->range.high;
        for (size_t i = 0; i < stay->vessel->volume_count; i++) {
            sample(&stay->vessel->volumes[i], &murk->ray, places, density);
            for (int c = 0; c < 3; c++)
                density[c] *= within;
            add_volume(&sum, &stay->vessel->volumes[i], density, mu, focus);
        }
    }
    return sum;
}
