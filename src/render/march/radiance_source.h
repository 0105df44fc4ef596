/* Light that is known before the picture is begun, and that the marcher scatters towards the eye:
 * that of multiple scattering, and that of photon beams. Later folders supply both. */
#ifndef TY_RENDER_MARCH_RADIANCE_SOURCE_H
#define TY_RENDER_MARCH_RADIANCE_SOURCE_H

#include "base/rgba.h"
#include "medium/medium.h"
#include "render/scene/segment.h"

/* Eight knots in the depth from the eye. They are closest about the mean of its logarithm. */
typedef struct ty_depth_knots {
    float mean, scale;
} ty_depth_knots;

static inline ty_depth_knots ty_depth_knots_about(double mean, double deviation)
{
    return (ty_depth_knots){(float)mean, (float)(1 / (1.6 * deviation + 0.01))};
}

/* The fractional knots of eight depths, which stay short of the last. */
TY_INLINE ty_float8 ty_depth_knots_at(const ty_depth_knots *knots, ty_float8 depths)
{
    ty_float8 x =
        (ty_float8_log(ty_float8_clamp(depths, 1e-30f, 1e30f)) - knots->mean) * knots->scale;
    return (1 + x / ty_float8_sqrt(1 + x * x)) * ((TY_LANES - 1) / 2.f * 0.99999f);
}

static inline float ty_depth_knot(const ty_depth_knots *knots, double depth)
{
    return ty_depth_knots_at(knots, ty_float8_all((float)depth))[0];
}

/* A colour at each knot. */
typedef struct ty_depth_profile {
    ty_float8 knots[3];
} ty_depth_profile;

/* Interpolates at fractional knots. */
TY_INLINE void ty_depth_profile_at(const ty_depth_profile *profile, ty_float8 knots,
                                   ty_float8 ratios[3])
{
    ty_int32x8 first = ty_float8_split(&knots);
    for (int c = 0; c < 3; c++) {
        ty_float8 low = ty_float8_permute(profile->knots[c], first);
        ratios[c] = low + (ty_float8_permute(profile->knots[c], first + 1) - low) * knots;
    }
}

/* The parts of the light that reaches a medium by way of other scattering. Each is a model times a
 * ratio; see multiscatter/radiance_cache.h. */
enum { TY_FORWARD, TY_DIFFUSE, TY_AMBIENT, TY_PARTS };

typedef struct ty_ray_ratios {
    ty_depth_knots knots;
    ty_depth_profile parts[TY_PARTS];

    /* A smooth diffuse model may keep its values at the ends of a part of the ray. */
    ty_range known;
    ty_rgba ends[2];
} ty_ray_ratios;

/* The nodes of a panel. Those without their bit in `wanted` may be given any finite value. */
typedef struct ty_radiance_query {
    const ty_ray *ray;
    double end; /* Of the medium on it. */
    ty_range along;
    const ty_rule *rule;
    const ty_nodes *nodes;
    unsigned wanted;
} ty_radiance_query;

/* The forward part is the light that is modelled from the fine shadow maps, not from the coarse
 * diffuse grid. Each collision leaves the part g^decay of the light in it. At the greatest decay,
 * that is what the forward peak scatters. */
#define TY_PEAK_DECAY 2.f

/* The width of the diffuse grid's cells, in transport mean free paths. It grows by `rate` with the
 * depth from the eye, between two limits. */
typedef struct ty_cell_widths {
    float rate, least, most;
} ty_cell_widths;

/* The forward part takes over the light that spreads too little for the grid to resolve. It spreads
 * by the diffusion length, about 1 / sqrt(3 decay), so that is set to a cell's width. But it stays
 * below the length to which shadow maps follow a light, or they would cut it off. */
TY_INLINE ty_float8 ty_forward_decay(const ty_cell_widths *cells, ty_float8 depths)
{
    const float least_decay = 0.2f;
    ty_float8 width = ty_float8_clamp(cells->rate * depths, cells->least, cells->most);
    return ty_float8_clamp(1 / (3 * width * width), least_decay, TY_PEAK_DECAY);
}

/* The model of the forward part, for each unit of scattering and of the light that gets through
 * when forward peaks count as unscattered. `peak` is their optical depth towards the light.
 *
 * Light that the peaks have turned n times is scattered by a lobe of mean cosine g^(n + 1). Towards
 * the light it is just the part that has been turned. To the side, it also comes from farther in.
 * A slower decay adds light that has lost its direction. That lasts for 1 / decay mean free paths,
 * is half as strong at the surface, and falls off by the diffusion length. */
TY_INLINE ty_float8 ty_forward_model(const ty_medium *medium, ty_float8 cosine, ty_float8 peak,
                                     ty_float8 decay)
{
    const float most_gain = 6; /* So the light is lost where a shadow map stops following it. */
    const ty_delta_scaling *delta = &medium->delta;
    peak = ty_float8_max(peak, ty_float8_all(1e-3f));
    ty_float8 unturned = ty_float8_exp(-peak), ahead = (1 + cosine) / 2;
    ty_float8 g = ty_float8_exp((1 + peak / (1 - unturned)) * delta->log_g);
    ty_float8 model = (1 - unturned * ahead * ahead) * ty_henyey_greenstein(g, cosine);
    if (ty_mask_bits(decay < TY_PEAK_DECAY)) {
        ty_float8 falloff = ty_float8_sqrt(3 * decay * (1 + decay)) * (1 - delta->g);
        ty_float8 gain = (1 - delta->peak_fraction - falloff) / delta->peak_fraction * peak;
        model += (1 / decay - 1 / TY_PEAK_DECAY) * (1 - unturned / 2) *
                 ty_float8_exp(ty_float8_min(gain, ty_float8_all(most_gain)));
    }
    return model * (medium->light_gain * delta->phase_mean);
}

/* The forward part's knots are not in depth, but in that optical depth. */
TY_INLINE ty_float8 ty_forward_knots(ty_float8 peak)
{
    const float middle = 4;
    peak = ty_float8_clamp(peak, 0, 1e4f);
    return peak / (peak + middle) * (TY_LANES - 1);
}

typedef struct ty_radiance_source ty_radiance_source;
struct ty_radiance_source {
    void (*find_ratios)(const ty_radiance_source *self, const ty_segment *segment,
                        ty_ray_ratios *ratios);

    /* The model of the diffuse part, or NULL if there is none. */
    void (*find_diffuse)(const ty_radiance_source *self, const ty_radiance_query *query,
                         ty_ray_ratios *ratios, ty_float8 model[3]);

    bool has_forward;
    ty_cell_widths cells; /* Only for voxels. */
};

/* The light of photon beams at eight points. The part `focus` of it has the scattering angle whose
 * cosine is given, and the rest comes from all round. */
typedef struct ty_beam_light {
    ty_float8 light[3], cosine, focus;
} ty_beam_light;

typedef struct ty_beam_source ty_beam_source;
struct ty_beam_source {
    void (*lookup)(const ty_beam_source *self, const ty_nodes *nodes, ty_vec3 direction,
                   ty_beam_light *found);

    /* The step that resolves the beams from t to `*until`; INFINITY where there are none. */
    double (*step)(const ty_beam_source *self, const ty_ray *ray, double t, double *until);
};

#endif
