#include "render/march/blurred_sky.h"

#include "base/monitor.h"
#include "render/scene/sky.h"

/* A cube map with nodes on its edges, so that the faces agree there. Its cells are about 10 degrees
 * wide, as the forward peak of a cloud is. Each node is the mean over a cone of that radius. */
enum { CELLS = 10, NODES = CELLS + 1, CONE_SAMPLES = 64 };
static const double cone_cosine = 0.985;

struct ty_blurred_sky {
    ty_rgb nodes[6][NODES][NODES];
};

/* The samples form a Fibonacci spiral. */
static ty_rgb mean_about(const ty_sky *sky, ty_vec3 axis, int samples)
{
    const double golden_ratio = 0.6180339887498949;
    ty_rgb sum = ty_rgb_all(0);
    for (int i = 0; i < samples; i++) {
        double cosine = ty_lerp(1, cone_cosine, (i + 0.5) / samples);
        sum = ty_rgb_add(
            sum, ty_sky_color(sky, ty_direction_about(axis, cosine, fmod(i * golden_ratio, 1))));
    }
    return ty_rgb_scale(sum, 1 / (float)samples);
}

const ty_blurred_sky *ty_blurred_sky_make(ty_arena *arena, const ty_render_scene *scene)
{
    ty_blurred_sky *sky = TY_NEW(arena, ty_blurred_sky);
    int samples = scene->graph->sky_sphere.pigment_count > 0 ? CONE_SAMPLES : 1;
    for (int face = 0; face < 6; face++)
        for (int row = 0; row < NODES; row++)
            for (int column = 0; column < NODES; column++) {
                ty_vec3 towards;
                towards.at[face / 2] = face % 2 ? -1 : 1;
                towards.at[(face / 2 + 1) % 3] = 2.0 * row / CELLS - 1;
                towards.at[(face / 2 + 2) % 3] = 2.0 * column / CELLS - 1;
                ty_check_cancel(arena->errors);
                sky->nodes[face][row][column] = mean_about(scene->sky, ty_unit(towards), samples);
            }
    return sky;
}

ty_rgb ty_blurred_sky_at(const ty_blurred_sky *sky, ty_vec3 direction)
{
    double longest = ty_magnitude(direction);
    int axis = fabs(direction.x) == longest ? 0 : fabs(direction.y) == longest ? 1 : 2, cell[2];
    float part[2];
    for (int i = 0; i < 2; i++) {
        double place = (direction.at[(axis + 1 + i) % 3] / longest + 1) * CELLS / 2;
        cell[i] = (int)ty_clamp(place, 0, CELLS - 1);
        part[i] = (float)(place - cell[i]);
    }
    ty_rgb sum = ty_rgb_all(0);
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++)
            sum = ty_rgb_step(
                sum,
                sky->nodes[2 * axis + (direction.at[axis] < 0)][cell[0] + row][cell[1] + column],
                (row ? part[0] : 1 - part[0]) * (column ? part[1] : 1 - part[1]));
    return sum;
}
