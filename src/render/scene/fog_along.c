#include "render/scene/fog_along.h"

#include "render/scene/analytic_fog.h"
#include "render/scene/fog.h"

/* Over one piece, the fog's transmittance may fall to this part of itself, until it is faint. */
static const float steepest_fall = 0.1f, faint = 1e-4f;

/* If it falls by less than this part, a straight line follows it to within 0.01%. */
static const float gentle_fall = 0.03f;

static ty_segment_radiance in_front_of(ty_segment_radiance near, ty_segment_radiance far)
{
    return (ty_segment_radiance){
        ty_rgb_add(near.radiance, ty_rgb_mul(near.transmittance, far.radiance)),
        ty_rgb_mul(near.transmittance, far.transmittance)};
}

ty_segment_radiance ty_fog_along(const ty_scene *graph, const ty_segment *segment, double distance,
                                 ty_rng *rng)
{
    ty_segment_radiance sum = ty_fog_radiance(graph, &segment->ray, distance);
    if (graph->rainbows.count > 0)
        sum = in_front_of(sum, ty_rainbow_radiance(graph, segment->ray.direction, distance, rng));
    if (graph->analytic_fogs.count > 0)
        sum = in_front_of(sum, ty_analytic_fog_radiance(graph, segment, distance));
    return sum;
}

/* Whether every channel that is not faint keeps that part of its transmittance over the piece. */
static bool keeps(const ty_fog_walk *walk, float part)
{
    for (int c = 0; c < 3; c++) {
        float near = walk->near.transmittance.at[c];
        if (near > faint && walk->far.transmittance.at[c] < part * near)
            return false;
    }
    return true;
}

double ty_fog_walk_limit(ty_fog_walk *walk, double t, double length)
{
    if (t != walk->along.low)
        walk->near =
            t == walk->along.high ? walk->far : ty_fog_along(walk->graph, walk->segment, t, NULL);
    for (double shortest = 1e-3 * t;; length /= 4) {
        walk->along = (ty_range){t, t + length};
        walk->far = ty_fog_along(walk->graph, walk->segment, walk->along.high, NULL);
        if (keeps(walk, steepest_fall) || !(length > ty_max(shortest, 1e-30)))
            return length;
    }
}

void ty_fog_walk_nodes(const ty_fog_walk *walk, ty_range along, ty_float8 places,
                       ty_fog_nodes *nodes)
{
    const ty_segment_radiance *near = &walk->near, *far = &walk->far;
    for (int c = 0; c < 3; c++) {
        nodes->radiance[c] =
            near->radiance.at[c] + (far->radiance.at[c] - near->radiance.at[c]) * places;
        nodes->transmittance[c] = near->transmittance.at[c] +
                                  (far->transmittance.at[c] - near->transmittance.at[c]) * places;
    }
    if (keeps(walk, 1 - gentle_fall))
        return;
    for (int i = 0; i < TY_LANES; i++) {
        ty_segment_radiance fog = ty_fog_along(walk->graph, walk->segment,
                                               ty_lerp(along.low, along.high, places[i]), NULL);
        for (int c = 0; c < 3; c++) {
            nodes->radiance[c][i] = fog.radiance.at[c];
            nodes->transmittance[c][i] = fog.transmittance.at[c];
        }
    }
}
