#include "medium/empty_space.h"

/* After the margin has cleared too little, the density is read for this many panels. */
enum { PANELS_BETWEEN_LEAPS = 2 };

typedef struct seeker {
    ty_media_cursor *cursor;
    const ty_medium *medium;
    const ty_ray *ray;
    double t;       /* All before this is clear. */
    double spacing; /* Of the next readings of the margin. */
} seeker;

/* Goes on for as long as the clear balls about eight readings overlap. Returns how far it went. */
static double leap(seeker *s, double step)
{
    ty_nodes nodes;
    float margins[TY_LANES];
    double start = s->t, radius = 0;
    ty_rule_place(&s->cursor->media->even, s->ray, (ty_range){start, start + TY_LANES * s->spacing},
                  &nodes);
    ty_field_batch(s->medium->margin, &(ty_points){nodes.x, nodes.y, nodes.z, TY_LANES},
                   (float *[]){margins});
    s->cursor->counts.margins += TY_LANES;
    for (int i = 0; i < TY_LANES; i++) {
        double centre = start + (i + 0.5) * s->spacing;
        radius = ty_clearance(s->medium, margins[i]);
        if (!(radius > 0 && centre - radius <= s->t + step))
            break;
        s->t = ty_max(s->t, centre + radius);
    }
    s->spacing = ty_max(1.25 * radius, ty_max(s->spacing / 3, 2 * step));
    return s->t - start;
}

/* The first of eight even steps that holds anything, or TY_LANES. */
static int first_filled(const seeker *s, ty_range panel)
{
    ty_nodes nodes;
    ty_float8 values[3];
    ty_rule_place(&s->cursor->media->even, s->ray, panel, &nodes);
    ty_medium_sample(s->medium, &nodes, values);
    s->cursor->counts.densities += TY_LANES;
    ty_float8 any = ty_float8_abs(values[0]) + ty_float8_abs(values[1]) + ty_float8_abs(values[2]);
    return __builtin_ctz(ty_float8_nonzero(any) | 1u << TY_LANES);
}

/* A surface lies within a step before this. Finding it starts every ray's steps alike, so that
 * their error leaves no contour lines. */
static double find_surface(const seeker *s, double filled, double step)
{
    return filled - step + first_filled(s, (ty_range){filled - step, filled}) * (step / TY_LANES);
}

double ty_clearing_end(ty_media_cursor *cursor, const ty_medium *medium, const ty_ray *ray,
                       ty_range along, double step)
{
    seeker s = {cursor, medium, ray, along.low, 4 * step};
    for (int wait = 0; s.t < along.high;) {
        if (medium->per_margin > 0 && wait-- <= 0) {
            wait = leap(&s, step) > TY_LANES * step ? 0 : PANELS_BETWEEN_LEAPS;
            continue;
        }
        int first = first_filled(&s, (ty_range){s.t, s.t + TY_LANES * step});
        if (first < TY_LANES)
            return ty_clamp(find_surface(&s, s.t + (first + 0.5) * step, step), along.low,
                            along.high);
        s.t += TY_LANES * step;
    }
    return along.high;
}
