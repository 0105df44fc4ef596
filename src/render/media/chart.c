#include "render/media/chart.h"

ty_vec3 ty_chart_locate(const ty_chart *chart, ty_vec3 point)
{
    ty_nodes points, places;
    ty_nodes_set(&points, 0, point);
    ty_chart_locate_all(chart, &points, &places, 1);
    return ty_nodes_get(&places, 0);
}

/* In a curved chart's own frame. */
static ty_vec3 zenith_at(const ty_chart *chart, ty_vec3 place)
{
    double u = place.x / (2 * chart->radius), v = place.z / (2 * chart->radius);
    return ty_scale(ty_vec(2 * u, 1 - u * u - v * v, 2 * v), 1 / (1 + u * u + v * v));
}

ty_vec3 ty_chart_point(const ty_chart *chart, ty_vec3 place)
{
    if (chart->radius > 0)
        place = ty_scale(zenith_at(chart, place), place.y);
    return ty_add(chart->origin, ty_frame_direction(&chart->frame, place));
}

/* The pole's frame, turned along the great circle that leads from there. */
ty_frame ty_chart_frame(const ty_chart *chart, ty_vec3 place)
{
    ty_frame frame = chart->frame;
    if (chart->radius == 0)
        return frame;
    ty_vec3 up = ty_frame_direction(&frame, zenith_at(chart, place));
    ty_vec3 halfway = ty_unit(ty_add(up, frame.axes[1]));
    for (int i = 0; i < 3; i += 2)
        frame.axes[i] = ty_step(frame.axes[i], halfway, -2 * ty_dot(frame.axes[i], halfway));
    frame.axes[1] = up;
    return frame;
}
