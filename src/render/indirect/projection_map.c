#include "render/indirect/projection_map.h"

enum { LEAST_DEPTH = 4, MOST_DEPTH = 30 };

/* The quadtree's square: of directions at a distance of 1 from a point light, or of origins for a
 * directional one. */
typedef struct quadtree {
    ty_arena *arena;
    const ty_light *light;
    ty_box box;
    const ty_spacing *spacing;
    ty_photon_ray pattern;
    ty_photon_rays *rays;
    ty_vec3 centre, axes[3];
    double farthest; /* The greatest distance of the box from the light. */
} quadtree;

static ty_ray ray_at(const quadtree *tree, ty_uv place)
{
    ty_vec3 aside = ty_step(ty_scale(tree->axes[0], place.u), tree->axes[1], place.v);
    return tree->light->directional ? (ty_ray){ty_add(tree->centre, aside), tree->axes[2]}
                                    : (ty_ray){tree->centre, ty_unit(ty_add(tree->axes[2], aside))};
}

static bool is_in_cone(const quadtree *tree, const ty_ray *ray, double side)
{
    const ty_light_source *source = &tree->light->source;
    if (source->kind == TY_LIGHT_CYLINDER)
        return ty_length(ty_sub(ray->origin, source->position)) <
               ty_max(source->falloff, source->radius) + side;
    return source->kind != TY_LIGHT_SPOT || tree->light->directional ||
           acos(ty_clamp(ty_dot(ray->direction, source->axis), -1, 1)) <
               acos(ty_min(source->falloff, source->radius)) + side;
}

static void divide(const quadtree *tree, ty_uv place, double side, int depth)
{
    ty_ray ray = ray_at(tree, place);
    bool parallel = tree->light->directional;
    double widest = 0.71 * side * (parallel ? 1 : tree->farthest);
    ty_box wider = {ty_sub(tree->box.low, ty_vec(widest, widest, widest)),
                    ty_add(tree->box.high, ty_vec(widest, widest, widest))};
    ty_range within = ty_box_clip(&wider, &ray, (ty_range){0, INFINITY});
    if (!(within.low <= within.high) || tree->rays->list.count > tree->rays->most ||
        !is_in_cone(tree, &ray, side))
        return;
    double nearest = ty_clamp(
        ty_dot(ty_sub(tree->spacing->camera->settings.location, ray.origin), ray.direction),
        within.low, within.high);
    double slant = parallel ? 1 : ty_dot(ray.direction, tree->axes[2]);
    double width = parallel ? side : side * slant * ty_max(nearest, ty_range_middle(within) / 8);
    if (depth < LEAST_DEPTH ||
        (depth < MOST_DEPTH && width > ty_spacing_at(tree->spacing, ty_ray_at(&ray, nearest)))) {
        for (int i = 0; i < 4; i++)
            divide(
                tree,
                (ty_uv){place.u + (i & 1 ? side : -side) / 4, place.v + (i & 2 ? side : -side) / 4},
                side / 2, depth + 1);
        return;
    }
    TY_PUSH(tree->arena, tree->rays->list) =
        (ty_photon_ray){ray, (float)(side * side * slant * slant * slant), tree->pattern.light,
                        tree->pattern.target};
}

static void face(quadtree *tree, ty_vec3 axis)
{
    tree->axes[2] = axis;
    tree->axes[0] = ty_perpendicular(axis);
    tree->axes[1] = ty_cross(axis, tree->axes[0]);
}

void ty_projection_map_add(ty_arena *arena, const ty_light *light, ty_box box,
                           const ty_spacing *spacing, ty_photon_ray pattern, ty_photon_rays *rays)
{
    const ty_light_source *source = &light->source;
    ty_vec3 towards = ty_sub(ty_box_centre(box), source->position);
    double radius = ty_length(ty_box_size(box)) / 2, distance = ty_length(towards);
    quadtree tree = {
        arena, light, box, spacing, pattern, rays, source->position, .farthest = distance + radius};
    if (light->directional) {
        face(&tree, source->axis);
        tree.centre = ty_step(ty_box_centre(box), source->axis, -ty_dot(towards, source->axis));
        divide(&tree, (ty_uv){0, 0}, 2 * radius, 0);
    } else if (distance > 1.5 * radius) {
        face(&tree, ty_unit(towards));
        divide(&tree, (ty_uv){0, 0}, 2 * radius / sqrt(distance * distance - radius * radius), 0);
    } else {
        for (int i = 0; i < 6; i++) {
            double sign = i < 3 ? 1 : -1;
            for (int k = 0; k < 3; k++)
                tree.axes[k] = ty_vec(sign * ((i + k) % 3 == 0), sign * ((i + k) % 3 == 1),
                                      sign * ((i + k) % 3 == 2));
            divide(&tree, (ty_uv){0, 0}, 2, 0);
        }
    }
}
