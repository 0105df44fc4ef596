#include "render/diffuse/tract.h"

#include <stdlib.h>

#include "render/media/chord.h"

/* A vessel is a layer about a planet if it is no thicker than this part of its radius. */
static const double thickest_layer = 0.2;

/* A vessel joins a tract that it touches if it is not this many times smaller than the vessel that
 * it touches there, and leaves the tract's box no more than this many times their own. */
static const double most_disparity = 3, most_waste = 3;

static const ty_frame upright = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};

static bool is_ball(const ty_curve *curve, ty_vec3 *centre, double *radius)
{
    ty_matrix girth;
    if (!ty_convex_girth(&(ty_convex){.curves = {*curve}, .curve_count = 1}, &girth))
        return false;
    *centre = girth.offset;
    *radius = sqrt(girth.row[0].x);
    for (int i = 0; i < 3; i++)
        if (!(fabs(girth.row[i].at[i] / girth.row[0].x - 1) < 1e-9))
            return false;
    return true;
}

/* A frame whose y is along `up`, and whose x leans as far as it can to `aside`. */
static ty_frame frame_about(ty_vec3 up, ty_vec3 aside)
{
    ty_vec3 ahead = ty_cross(aside, up);
    ahead = ty_length(ahead) > 1e-6 * ty_length(aside) ? ty_unit(ahead) : ty_perpendicular(up);
    return (ty_frame){{ty_cross(up, ahead), up, ahead}};
}

/* The pole is near the camera, but stays put while that moves a little. */
static ty_vec3 pole_for(ty_vec3 offset)
{
    ty_vec3 pole = ty_magnitude(offset) > 0 ? ty_unit(offset) : upright.axes[1];
    return ty_unit(ty_vec(round(4 * pole.x), round(4 * pole.y), round(4 * pole.z)));
}

/* The inner radius of a ball's media: that of its hole, or somewhat under the ground. */
static double layer_floor(const ty_scout *scout, const ty_hull *hull, const ty_chart *chart)
{
    ty_vec3 centre, up = ty_unit(ty_sub(scout->cursor->media->setting.eye, chart->origin));
    double radius;
    if (hull->hole && hull->hole->curve_count == 1 && hull->hole->side_count == 0 &&
        is_ball(hull->hole->curves, &centre, &radius))
        return radius - ty_length(ty_sub(centre, chart->origin));
    ty_ray down = {ty_step(chart->origin, up, chart->radius), ty_negate(up)};
    return chart->radius - 1.25 * ty_scout_wall(scout, &down, chart->radius);
}

static bool chart_layer(ty_tract *tract, const ty_vessel *vessel, const ty_scout *scout)
{
    ty_chart chart;
    for (size_t i = 0; vessel->hull && i < vessel->hull->body.curve_count; i++) {
        if (!is_ball(&vessel->hull->body.curves[i], &chart.origin, &chart.radius))
            continue;
        ty_vec3 pole = pole_for(ty_sub(scout->cursor->media->setting.eye, chart.origin));
        chart.frame = frame_about(pole, upright.axes[0]);
        double floor = layer_floor(scout, vessel->hull, &chart), reach = 3 * chart.radius;
        if (!(floor > (1 - thickest_layer) * chart.radius))
            continue;
        tract->ambience.chart = chart;
        tract->bounds = (ty_box){ty_vec(-reach, floor, -reach), ty_vec(reach, chart.radius, reach)};
        return true;
    }
    return false;
}

/* Its axes follow the vessel's flat sides, so that a leaning sheet is still thin. */
static ty_frame frame_of_sides(const ty_convex *body)
{
    if (body->side_count == 0)
        return upright;
    ty_vec3 up = ty_unit(body->sides[0].normal), aside = upright.axes[0];
    for (size_t i = 1; i < body->side_count; i++)
        if (fabs(ty_unit(body->sides[i].normal).y) > fabs(up.y))
            up = ty_unit(body->sides[i].normal);
    for (size_t i = body->side_count; i-- > 0;)
        if (fabs(ty_dot(ty_unit(body->sides[i].normal), up)) < 0.5)
            aside = body->sides[i].normal;
    return frame_about(up.y < 0 ? ty_negate(up) : up, aside);
}

static ty_box box_in_frame(const ty_frame *frame, const ty_vessel *vessel, ty_box world)
{
    ty_matrix turn = {.row = {frame->axes[0], frame->axes[1], frame->axes[2]}};
    ty_box box = ty_matrix_box(&turn, ty_box_overlap(vessel->bounds, world));
    for (size_t i = 0; vessel->hull && i < vessel->hull->body.side_count; i++) {
        const ty_halfspace *side = &vessel->hull->body.sides[i];
        ty_vec3 normal = ty_matrix_direction(&turn, side->normal);
        for (int axis = 0; axis < 3; axis++) {
            if (fabs(normal.at[axis]) < (1 - 1e-12) * ty_length(normal))
                continue;
            double place = side->offset / normal.at[axis];
            if (normal.at[axis] > 0)
                box.high.at[axis] = ty_min(box.high.at[axis], place);
            else
                box.low.at[axis] = ty_max(box.low.at[axis], place);
        }
    }
    return box;
}

static ty_tract *make_tract(ty_arena *arena, const ty_vessel *vessel, const ty_scout *scout)
{
    ty_tract *tract = TY_NEW(arena, ty_tract);
    if (chart_layer(tract, vessel, scout))
        return tract;
    ty_frame *frame = &tract->ambience.chart.frame;
    *frame = vessel->hull ? frame_of_sides(&vessel->hull->body) : upright;
    tract->bounds = box_in_frame(frame, vessel, ty_setting_bounds(&scout->cursor->media->setting));
    tract->content = ty_box_volume(tract->bounds);
    tract->open = ty_box_is_finite(vessel->bounds);
    return tract;
}

typedef struct search {
    const ty_media *media;
    const ty_vessel *vessel;
    ty_tract **tracts; /* For each vessel so far. */
    ty_tract *found;
} search;

static bool touches(void *context, const ty_box *box)
{
    const search *s = context;
    return !ty_box_is_empty(ty_box_overlap(*box, s->vessel->bounds));
}

static double size_of(const ty_vessel *vessel)
{
    return ty_length(ty_box_size(vessel->bounds));
}

static bool try_joining(void *context, uint32_t item)
{
    search *s = context;
    ty_tract *tract = s->tracts[item];
    if (!tract || !tract->open ||
        size_of(&s->media->vessels.items[item]) > most_disparity * size_of(s->vessel))
        return true;
    ty_box own = box_in_frame(&tract->ambience.chart.frame, s->vessel, ty_box_everything());
    ty_box joined = ty_box_join(tract->bounds, own);
    if (ty_box_volume(joined) > most_waste * (tract->content + ty_box_volume(own)))
        return true;
    tract->bounds = joined;
    tract->content += ty_box_volume(own);
    s->found = tract;
    return false;
}

static int compare_sizes(const void *a, const void *b)
{
    const ty_vessel *first = *(ty_vessel *const *)a, *second = *(ty_vessel *const *)b;
    if (size_of(first) != size_of(second))
        return size_of(first) > size_of(second) ? -1 : 1;
    return first < second ? -1 : first > second;
}

ty_tracts ty_tracts_find(ty_arena *arena, ty_media *media, const ty_scout *scout)
{
    size_t count = media->vessels.count;
    ty_vessel **order = TY_NEW_ARRAY(scout->arena, ty_vessel *, count);
    for (size_t i = 0; i < count; i++)
        order[i] = &media->vessels.items[i];
    qsort(order, count, sizeof(ty_vessel *), compare_sizes);

    ty_tracts tracts = {0};
    ty_tract **by_vessel = TY_NEW_ARRAY(scout->arena, ty_tract *, count);
    for (size_t i = 0; i < count; i++) {
        search s = {media, order[i], by_vessel, NULL};
        for (size_t j = 0; j < order[i]->volume_count; j++) {
            ty_volume *volume = &order[i]->volumes[j];
            if (!ty_volume_needs_ambience(volume))
                continue;
            if (!s.found && ty_bvh_search(&media->bvh, &(ty_bvh_query){touches, try_joining, &s}))
                TY_PUSH(arena, tracts) = s.found = make_tract(arena, order[i], scout);
            s.found->gain = volume->lamp_gain * volume->lobes.mean;
            volume->ambience = &s.found->ambience;
        }
        by_vessel[order[i] - media->vessels.items] = s.found;
    }
    return tracts;
}
