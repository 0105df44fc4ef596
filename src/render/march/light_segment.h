/* How each light falls on one ray: the intervals that it lights, and the media that stand in its
 * way. */
#ifndef TY_RENDER_MARCH_LIGHT_SEGMENT_H
#define TY_RENDER_MARCH_LIGHT_SEGMENT_H

#include "render/march/state.h"

typedef struct ty_light_segment {
    const ty_media_light *media_light;
    ty_range lit; /* The smallest range that holds all the lit intervals. */
    const ty_lit_interval *intervals;
    size_t interval_count;
    const ty_occluding_media *occluders; /* For each of the light's points. */

    /* The ray is nearest to the light at the parameter `closest`, and at the distance `miss`. If
     * the light is directional, `cosine` is that of the scattering angle. */
    double closest, miss, cosine;
    double core; /* The width of the peak in irradiance about `closest`. */
} ty_light_segment;

typedef struct ty_light_segments {
    ty_light_segment *items;
    size_t count;
    bool high_frequency;        /* Surfaces may cast shadows narrow enough to fall between rays. */
    bool high_frequency_shadow; /* A high-frequency medium stands before a light. */
    bool has_area;              /* Some light has several points. */
} ty_light_segments;

/* A segment for each light of the set that reaches any of the query's range. They live in the
 * scratch arena. */
ty_light_segments ty_light_segments_find(ty_march_thread *thread, ty_light_set lights,
                                         ty_visibility_query query);

/* The longest panel from t that cannot step over the peak in irradiance near the light. */
double ty_light_segment_panel(const ty_light_segment *segment, double t);

/* Stores quadrature weights for the lit intervals, times their transmittance. Returns the
 * approximate fraction of the panel that is lit. */
TY_INLINE float ty_light_segment_weigh(const ty_light_segment *segment, const ty_rule *rule,
                                       ty_range panel, ty_float8 weights[3])
{
    double scale = 1 / ty_range_width(panel);
    float lit = 0;
    weights[0] = weights[1] = weights[2] = ty_float8_all(0);
    for (const ty_lit_interval *interval = segment->intervals;
         interval < segment->intervals + segment->interval_count; interval++) {
        ty_range part = ty_range_overlap(interval->along, panel);
        if (part.low >= part.high)
            continue;
        float from = (float)((part.low - panel.low) * scale),
              to = (float)((part.high - panel.low) * scale);
        ty_float8 share = to - from >= 1 ? rule->weights : ty_rule_part(rule, from, to);
        for (int c = 0; c < 3; c++)
            weights[c] += share * interval->transmittance.at[c];
        lit += (to - from) * ty_rgb_peak(interval->transmittance);
    }
    return lit;
}

#endif
