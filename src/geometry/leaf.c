/* What a leaf can tell of itself, and of a hit on it. */
#include "geometry/crossings.h"

bool ty_solid_outline(const ty_solid *leaf, ty_outline *outline)
{
    if (leaf->kind != TY_SOLID_LEAF || !leaf->primitive.type->outline)
        return false;
    outline->side_count = 0;
    outline->curved = outline->open = false;
    outline->convex = true;
    leaf->primitive.type->outline(leaf->primitive.data, outline);
    return true;
}

ty_contact ty_hit_contact(const ty_hit *hit, const ty_ray *ray)
{
    const ty_solid *leaf = hit->leaf;
    ty_ray local = ty_leaf_ray(leaf, ray);
    ty_contact near = {.point = ty_ray_at(&local, hit->distance)};
    leaf->primitive.type->touch(leaf->primitive.data, &local, hit->element, &near);
    ty_vec3 normal = near.true_normal, smooth = near.normal;
    double size = ty_magnitude(ray->origin) + fabs(hit->distance);
    if (leaf->to_local) {
        normal = ty_matrix_normal(leaf->to_local, ty_unit(normal));
        smooth = ty_matrix_normal(leaf->to_local, smooth);
        size += ty_magnitude(leaf->transform->forward.offset);
    }
    double length = ty_length(normal), sign = leaf->flipped ? -1 : 1;
    ty_contact contact = {.point = ty_ray_at(ray, hit->distance), .margin = TY_ROUNDING * size};
    if (!(length > 0 && length < INFINITY)) { /* The tip of a cone, or a singular isosurface. */
        contact.normal = contact.true_normal = ty_negate(ray->direction);
        return contact;
    }
    contact.margin += leaf->to_local ? near.margin / length : near.margin;
    contact.true_normal = ty_scale(normal, sign / length);
    contact.normal =
        ty_dot(smooth, smooth) > 0 ? ty_scale(ty_unit(smooth), sign) : contact.true_normal;
    return contact;
}

static ty_vec3 original_point(const ty_solid *leaf, ty_vec3 point)
{
    return leaf->transform ? ty_matrix_point(&leaf->transform->inverse, point) : point;
}

ty_uv ty_hit_uv(const ty_hit *hit, ty_vec3 point)
{
    const ty_solid *leaf = hit->leaf;
    if (!leaf->primitive.type->uv)
        return (ty_uv){point.x, point.y};
    return leaf->primitive.type->uv(leaf->original, original_point(leaf, point), hit->element);
}

bool ty_hit_textures(const ty_hit *hit, ty_vec3 point, ty_corner_textures *textures)
{
    const ty_solid *leaf = hit->leaf;
    return leaf->primitive.type->textures &&
           leaf->primitive.type->textures(leaf->original, original_point(leaf, point), hit->element,
                                          textures);
}
