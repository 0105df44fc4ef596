#include "render/scene/fog_along.h"

#include "render/scene/analytic_fog.h"
#include "render/scene/fog.h"

/* Over one piece, the fog's transmittance may fall to this part of itself, until it is faint. */
static const float steepest_fall = 0.1f, faint = 1e-4f;

/* An exponential that falls by less than this part is as good as a straight line. */
static const float gentle_fall = 0.02f;

/* In the middle of a piece, the fog may differ from an exponential by these parts of itself. Within
 * the first it is interpolated. Within the second, eight nodes of the fog itself follow it. */
static const float smooth_deviation = 2e-4f, most_deviation = 0.04f;

/* A smooth piece is looked for that serves this many panels. */
static const double panels_per_piece = 4;

ty_segment_radiance ty_fog_along(const ty_scene *graph, const ty_segment *segment, double distance,
                                 ty_rng *rng)
{
    ty_segment_radiance sum = ty_fog_radiance(graph, &segment->ray, distance);
    if (graph->rainbows.count > 0)
        sum =
            ty_in_front_of(sum, ty_rainbow_radiance(graph, segment->ray.direction, distance, rng));
    if (graph->analytic_fogs.count > 0)
        sum = ty_in_front_of(sum, ty_analytic_fog_radiance(graph, segment, distance));
    return sum;
}

/* The fog at places from 0 to 1 along the piece, if it falls exponentially between the ends. */
static void interpolate(const ty_fog_walk *walk, ty_float8 places, ty_fog_nodes *nodes)
{
    const ty_segment_radiance *near = &walk->near, *far = &walk->far;
    for (int c = 0; c < 3; c++) {
        ty_float8 part = places;
        float start = near->transmittance.at[c];
        float kept = start > 0 ? ty_maxf(far->transmittance.at[c] / start, 0) : 1;
        if (fabsf(1 - kept) > gentle_fall)
            part = (1 - ty_float8_exp(ty_float8_all(logf(kept)) * places)) / (1 - kept);
        nodes->radiance[c] =
            near->radiance.at[c] + (far->radiance.at[c] - near->radiance.at[c]) * part;
        nodes->transmittance[c] = near->transmittance.at[c] +
                                  (far->transmittance.at[c] - near->transmittance.at[c]) * part;
    }
}

/* Moves the walk to a piece whose `near` fog is known. Returns how far the fog is from an
 * exponential in its middle, or INFINITY if it falls too steeply. */
static float measure_piece(ty_fog_walk *walk, ty_range along)
{
    walk->along = along;
    walk->far = ty_fog_along(walk->graph, walk->segment, along.high, NULL);
    for (int c = 0; c < 3; c++) {
        float near = walk->near.transmittance.at[c], far = walk->far.transmittance.at[c];
        if (near > faint && far < steepest_fall * near)
            return INFINITY;
    }
    ty_segment_radiance middle =
        ty_fog_along(walk->graph, walk->segment, ty_range_middle(along), NULL);
    ty_fog_nodes guess;
    interpolate(walk, ty_float8_all(0.5f), &guess);
    float deviation = 0;
    for (int c = 0; c < 3; c++) {
        float dimming = fabsf(guess.transmittance[c][0] - middle.transmittance.at[c]) /
                        ty_maxf(walk->near.transmittance.at[c], faint);
        float glow = fabsf(guess.radiance[c][0] - middle.radiance.at[c]) /
                     ty_maxf(fabsf(walk->far.radiance.at[c]), 1);
        deviation = ty_maxf(ty_maxf(dimming, glow), deviation);
    }
    return deviation;
}

double ty_fog_walk_limit(ty_fog_walk *walk, double t, double length)
{
    if (walk->is_smooth && t >= walk->along.low && t + length <= walk->along.high)
        return length;
    if (t != walk->along.low)
        walk->near =
            t == walk->along.high ? walk->far : ty_fog_along(walk->graph, walk->segment, t, NULL);
    if (walk->is_smooth &&
        measure_piece(walk, (ty_range){t, t + panels_per_piece * length}) <= smooth_deviation)
        return length;
    for (double shortest = ty_max(1e-3 * t, 1e-30);; length /= 4) {
        float deviation = measure_piece(walk, (ty_range){t, t + length});
        walk->is_smooth = deviation <= smooth_deviation;
        if (deviation <= most_deviation || !(length > shortest))
            return length;
    }
}

void ty_fog_walk_nodes(const ty_fog_walk *walk, ty_range along, ty_float8 places,
                       ty_fog_nodes *nodes)
{
    if (walk->is_smooth) {
        double width = ty_range_width(walk->along);
        interpolate(walk,
                    (float)((along.low - walk->along.low) / width) +
                        places * (float)(ty_range_width(along) / width),
                    nodes);
        return;
    }
    for (int i = 0; i < TY_LANES; i++) {
        ty_segment_radiance fog = ty_fog_along(walk->graph, walk->segment,
                                               ty_lerp(along.low, along.high, places[i]), NULL);
        for (int c = 0; c < 3; c++) {
            nodes->radiance[c][i] = fog.radiance.at[c];
            nodes->transmittance[c][i] = fog.transmittance.at[c];
        }
    }
}

ty_rgba ty_cross_fog(const ty_scene *graph, const ty_ray *ray, double distance,
                     ty_segment_radiance *crossed, ty_rgba *weight)
{
    ty_segment_radiance fog = ty_fog_along(graph, &(ty_segment){.ray = *ray}, distance, NULL);
    ty_rgba light = {0};
    for (int c = 0; c < 3; c++) {
        float before = crossed->transmittance.at[c];
        float unfogged = before != 0 ? (*weight)[c] / before : 0;
        light[c] = unfogged * (fog.radiance.at[c] - crossed->radiance.at[c]);
        (*weight)[c] = unfogged * fog.transmittance.at[c];
    }
    *crossed = fog;
    return light;
}
