/* How each light falls on one ray: where it is lit, and what media stand in the way. */
#ifndef TY_RENDER_MARCH_LIGHT_SEGMENT_H
#define TY_RENDER_MARCH_LIGHT_SEGMENT_H

#include "render/transmittance/occluding_media.h"

typedef struct ty_light_segment {
    const ty_media_light *media_light;
    ty_range lit; /* From the start of the first shaft to the end of the last. */
    const ty_lit_interval *shafts;
    size_t shaft_count;
    const ty_occluding_media *occluders; /* For each bulb. */

    /* The light is `miss` from the ray, abreast of the point at `closest`. If it is directional,
     * `cosine` is that of the scattering angle. */
    double closest, miss, cosine;
    double core; /* Its light varies little over this length, even at the closest. */
} ty_light_segment;

typedef struct ty_light_segments {
    ty_light_segment *items;
    size_t count;
    bool high_frequency; /* Surfaces may cast shafts too narrow for neighbouring rays to meet. */
    bool noisy;          /* A noisy medium stands before a light. */
} ty_light_segments;

/* Those lights of the segment's set that light any of the query's stretch, in the scratch arena. */
ty_light_segments ty_light_segments_find(ty_media_cursor *cursor, const ty_segment *segment,
                                         ty_visibility_query query);

/* The longest panel from t that cannot step over the glow about the light. */
double ty_light_segment_panel(const ty_light_segment *lighting, double t);

/* Each node's weight within the shafts. Returns about the part of the panel that is lit. */
TY_INLINE float ty_light_segment_weigh(const ty_light_segment *lighting, const ty_rule *rule,
                                       ty_range panel, ty_float8 weights[3])
{
    double scale = 1 / ty_range_width(panel);
    float lit = 0;
    weights[0] = weights[1] = weights[2] = ty_float8_all(0);
    for (const ty_lit_interval *shaft = lighting->shafts;
         shaft < lighting->shafts + lighting->shaft_count; shaft++) {
        ty_range part = ty_range_overlap(shaft->along, panel);
        if (part.low >= part.high)
            continue;
        float from = (float)((part.low - panel.low) * scale),
              to = (float)((part.high - panel.low) * scale);
        ty_float8 share = to - from >= 1 ? rule->weights : ty_rule_part(rule, from, to);
        for (int c = 0; c < 3; c++)
            weights[c] += share * shaft->passed.at[c];
        lit += (to - from) * ty_rgb_peak(shaft->passed);
    }
    return lit;
}

#endif
