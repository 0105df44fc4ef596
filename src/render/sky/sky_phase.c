#include "render/sky/sky_phase.h"

/* The range of the angle about a node. */
static ty_range cell_of(const ty_sky_axis *axis, int node, float (*half_angle)(float))
{
    float low = ty_sky_axis_value(axis, ty_maxf((float)node - 0.5f, 0));
    float high = ty_sky_axis_value(axis, ty_minf((float)node + 0.5f, (float)axis->count - 1));
    return (ty_range){2 * half_angle(ty_maxf(low, -1)), 2 * half_angle(ty_minf(high, 1))};
}

const ty_sky_direction *ty_sky_directions_make(ty_arena *arena, const ty_sky_layout *layout)
{
    ty_sky_direction *all = TY_NEW_ARRAY(arena, ty_sky_direction, ty_sky_directions(layout)),
                     *own = all;
    for (int i = 0; i < layout->elevations.count; i++) {
        float elevation = 2 * atanf(ty_sky_axis_value(&layout->elevations, (float)i));
        ty_range rise = cell_of(&layout->elevations, i, atanf);
        for (int k = 0; k < layout->azimuths.count; k++) {
            float azimuth = 2 * asinf(ty_minf(ty_sky_axis_value(&layout->azimuths, (float)k), 1));
            double turn = ty_range_width(cell_of(&layout->azimuths, k, asinf));
            double height = ty_range_width(rise), width = turn * cos(ty_range_middle(rise));
            *own++ = (ty_sky_direction){
                cosf(elevation) * cosf(azimuth), sinf(elevation), cosf(elevation) * sinf(azimuth),
                (float)((sin(rise.high) - sin(rise.low)) / 2 * turn / TY_PI),
                (float)((height * height + width * width) / 24)};
        }
    }
    return all;
}

/* Adds the parts of eight directions, and of their mirror images. Near `from`, the phase function
 * is read no closer to its peak than a direction's spread. */
static void add_parts(const ty_sky_direction *directions, size_t count, const ty_phase *phase,
                      const ty_sky_direction *from, ty_rgba *parts)
{
    float scale = 0.5f / ty_phase_mean(phase);
    for (int side = -1; side <= 1; side += 2) {
        ty_float8 mu = {0}, values[3];
        for (size_t i = 0; i < count; i++) {
            const ty_sky_direction *own = &directions[i];
            float cosine = own->x * from->x + own->y * from->y + (float)side * own->z * from->z;
            mu[i] = (float)ty_min(cosine, 1 - own->spread);
        }
        ty_phase_at(phase, mu, values);
        for (size_t i = 0; i < count; i++)
            parts[i] += (ty_rgba){values[0][i], values[1][i], values[2][i]} *
                        (directions[i].weight * scale);
    }
}

void ty_sky_phase_row(const ty_sky_layout *layout, const ty_sky_direction *directions,
                      const ty_phase *phase, const ty_sky_direction *from, ty_sky_place place,
                      ty_rgba *parts)
{
    size_t count = ty_sky_directions(layout), row = (size_t)layout->azimuths.count;
    for (size_t i = 0; i < count; i++)
        parts[i] = ty_rgba_all(0);
    for (size_t i = 0; i < count; i += TY_LANES)
        add_parts(directions + i, count - i < TY_LANES ? count - i : TY_LANES, phase, from,
                  parts + i);
    ty_rgba missing = ty_rgba_all(1), sum = {0};
    for (size_t i = 0; i < count; i++)
        missing -= parts[i];
    ty_rgba *nearest = parts + (size_t)place.elevation * row + (size_t)place.azimuth;
    float above = place.elevation - floorf(place.elevation);
    for (size_t i = 0; i < (above > 0 ? 2u : 1u); i++)
        for (int c = 0; c < 3; c++)
            nearest[i * row][c] =
                ty_maxf(nearest[i * row][c] + missing[c] * (i ? above : 1 - above), 0);
    for (size_t i = 0; i < count; i++)
        sum += parts[i];
    for (size_t i = 0; i < count; i++)
        parts[i] /= ty_rgba_with_transparency(sum, 1);
}
