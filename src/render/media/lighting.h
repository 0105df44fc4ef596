/* How each lamp falls on one ray: where it is lit, and what media stand in the way. */
#ifndef TY_RENDER_MEDIA_LIGHTING_H
#define TY_RENDER_MEDIA_LIGHTING_H

#include "render/media/blocker.h"

typedef struct ty_lighting {
    const ty_fixture *fixture;
    ty_range lit; /* From the start of the first shaft to the end of the last. */
    const ty_shaft *shafts;
    size_t shaft_count;
    const ty_blockers *blockers; /* For each bulb. */

    /* The lamp is `miss` from the ray, abreast of the point at `closest`. If it is directional,
     * `cosine` is that of the scattering angle. */
    double closest, miss, cosine;
    double core; /* Its light varies little over this length, even at the closest. */
} ty_lighting;

typedef struct ty_lightings {
    ty_lighting *items;
    size_t count;
    bool intricate; /* Surfaces may cast shafts too narrow for neighbouring rays to meet. */
    bool noisy;     /* A noisy volume stands before a lamp. */
} ty_lightings;

/* Those lamps of the segment's set that light any of the query's stretch, in the scratch arena. */
ty_lightings ty_lightings_find(ty_media_cursor *cursor, const ty_segment *segment,
                               ty_shadow_query query);

/* The longest panel from t that cannot step over the glow about the lamp. */
double ty_lighting_panel(const ty_lighting *lighting, double t);

/* Each node's weight within the shafts. Returns about the part of the panel that is lit. */
TY_INLINE float ty_lighting_weigh(const ty_lighting *lighting, const ty_rule *rule, ty_range panel,
                                  ty_octet weights[3])
{
    double scale = 1 / ty_range_width(panel);
    float lit = 0;
    weights[0] = weights[1] = weights[2] = ty_octet_all(0);
    for (const ty_shaft *shaft = lighting->shafts; shaft < lighting->shafts + lighting->shaft_count;
         shaft++) {
        ty_range part = ty_range_overlap(shaft->along, panel);
        if (part.low >= part.high)
            continue;
        float from = (float)((part.low - panel.low) * scale),
              to = (float)((part.high - panel.low) * scale);
        ty_octet share = to - from >= 1 ? rule->weights : ty_rule_part(rule, from, to);
        for (int c = 0; c < 3; c++)
            weights[c] += share * shaft->passed.at[c];
        lit += (to - from) * ty_rgb_peak(shaft->passed);
    }
    return lit;
}

#endif
