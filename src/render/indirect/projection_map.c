#include "render/indirect/projection_map.h"

enum { LEAST_DEPTH = 4, MOST_DEPTH = 30 };

/* A square across the light's light: of directions at a distance of 1, or of origins. */
typedef struct window {
    ty_arena *arena;
    const ty_light *light;
    ty_box box;
    const ty_spacing *spacing;
    ty_photon_ray pattern;
    ty_photon_rays *shots;
    ty_vec3 centre, axes[3];
    double farthest; /* Of the box from the light. */
} window;

static ty_ray ray_at(const window *w, ty_uv place)
{
    ty_vec3 aside = ty_step(ty_scale(w->axes[0], place.u), w->axes[1], place.v);
    return w->light->directional ? (ty_ray){ty_add(w->centre, aside), w->axes[2]}
                                 : (ty_ray){w->centre, ty_unit(ty_add(w->axes[2], aside))};
}

static bool is_in_cone(const window *w, const ty_ray *ray, double side)
{
    const ty_light_source *source = &w->light->source;
    if (source->kind == TY_LIGHT_CYLINDER)
        return ty_length(ty_sub(ray->origin, source->position)) <
               ty_max(source->falloff, source->radius) + side;
    return source->kind != TY_LIGHT_SPOT || w->light->directional ||
           acos(ty_clamp(ty_dot(ray->direction, source->axis), -1, 1)) <
               acos(ty_min(source->falloff, source->radius)) + side;
}

static void divide(const window *w, ty_uv place, double side, int depth)
{
    ty_ray ray = ray_at(w, place);
    bool parallel = w->light->directional;
    double widest = 0.71 * side * (parallel ? 1 : w->farthest);
    ty_box wider = {ty_sub(w->box.low, ty_vec(widest, widest, widest)),
                    ty_add(w->box.high, ty_vec(widest, widest, widest))};
    ty_range within = ty_box_clip(&wider, &ray, (ty_range){0, INFINITY});
    if (!(within.low <= within.high) || w->shots->list.count > w->shots->most ||
        !is_in_cone(w, &ray, side))
        return;
    double nearest =
        ty_clamp(ty_dot(ty_sub(w->spacing->camera->settings.location, ray.origin), ray.direction),
                 within.low, within.high);
    double slant = parallel ? 1 : ty_dot(ray.direction, w->axes[2]);
    double width = parallel ? side : side * slant * ty_max(nearest, ty_range_middle(within) / 8);
    if (depth < LEAST_DEPTH ||
        (depth < MOST_DEPTH && width > ty_spacing_at(w->spacing, ty_ray_at(&ray, nearest)))) {
        for (int i = 0; i < 4; i++)
            divide(
                w,
                (ty_uv){place.u + (i & 1 ? side : -side) / 4, place.v + (i & 2 ? side : -side) / 4},
                side / 2, depth + 1);
        return;
    }
    TY_PUSH(w->arena, w->shots->list) = (ty_photon_ray){
        ray, (float)(side * side * slant * slant * slant), w->pattern.light, w->pattern.target};
}

static void face(window *w, ty_vec3 axis)
{
    w->axes[2] = axis;
    w->axes[0] = ty_perpendicular(axis);
    w->axes[1] = ty_cross(axis, w->axes[0]);
}

void ty_projection_map_add(ty_arena *arena, const ty_light *light, ty_box box,
                           const ty_spacing *spacing, ty_photon_ray pattern, ty_photon_rays *shots)
{
    const ty_light_source *source = &light->source;
    ty_vec3 towards = ty_sub(ty_box_centre(box), source->position);
    double radius = ty_length(ty_box_size(box)) / 2, distance = ty_length(towards);
    window w = {arena,
                light,
                box,
                spacing,
                pattern,
                shots,
                source->position,
                .farthest = distance + radius};
    if (light->directional) {
        face(&w, source->axis);
        w.centre = ty_step(ty_box_centre(box), source->axis, -ty_dot(towards, source->axis));
        divide(&w, (ty_uv){0, 0}, 2 * radius, 0);
    } else if (distance > 1.5 * radius) {
        face(&w, ty_unit(towards));
        divide(&w, (ty_uv){0, 0}, 2 * radius / sqrt(distance * distance - radius * radius), 0);
    } else {
        for (int i = 0; i < 6; i++) {
            double sign = i < 3 ? 1 : -1;
            for (int k = 0; k < 3; k++)
                w.axes[k] = ty_vec(sign * ((i + k) % 3 == 0), sign * ((i + k) % 3 == 1),
                                   sign * ((i + k) % 3 == 2));
            divide(&w, (ty_uv){0, 0}, 2, 0);
        }
    }
}
