#include "render/multiscatter/domain.h"

#include <stdlib.h>

#include "medium/ray_interval.h"

/* A container is a layer about a planet if it is no thicker than this part of its radius. */
static const double thickest_layer = 0.2;

/* A container joins a tract that it touches if it is not this many times smaller than the container
 * that it touches there, and leaves the tract's box no more than this many times their own. */
static const double most_disparity = 3, most_waste = 3;

static const ty_basis upright = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};

static bool is_ball(const ty_quadric_form *curve, ty_vec3 *centre, double *radius)
{
    ty_matrix ellipsoid;
    if (!ty_convex_ellipsoid(&(ty_convex){.curves = {*curve}, .curve_count = 1}, &ellipsoid))
        return false;
    *centre = ellipsoid.offset;
    *radius = sqrt(ellipsoid.row[0].x);
    for (int i = 0; i < 3; i++)
        if (!(fabs(ellipsoid.row[i].at[i] / ellipsoid.row[0].x - 1) < 1e-9))
            return false;
    return true;
}

/* A frame whose y is along `up`, and whose x leans as far as it can to `aside`. */
static ty_basis frame_about(ty_vec3 up, ty_vec3 aside)
{
    ty_vec3 ahead = ty_cross(aside, up);
    ahead = ty_length(ahead) > 1e-6 * ty_length(aside) ? ty_unit(ahead) : ty_perpendicular(up);
    return (ty_basis){{ty_cross(up, ahead), up, ahead}};
}

/* The pole is near the camera, but stays put while that moves a little. */
static ty_vec3 pole_for(ty_vec3 offset)
{
    ty_vec3 pole = ty_magnitude(offset) > 0 ? ty_unit(offset) : upright.axes[1];
    return ty_unit(ty_vec(round(4 * pole.x), round(4 * pole.y), round(4 * pole.z)));
}

/* The inner radius of a ball's media: that of its hole, or somewhat under the ground. */
static double layer_floor(const ty_solver_thread *scout, const ty_convex_bound *convex,
                          const ty_grid_mapping *mapping)
{
    ty_vec3 centre, up = ty_unit(ty_sub(scout->cursor->media->sampling.eye, mapping->origin));
    double radius;
    if (convex->hole && convex->hole->curve_count == 1 && convex->hole->side_count == 0 &&
        is_ball(convex->hole->curves, &centre, &radius))
        return radius - ty_length(ty_sub(centre, mapping->origin));
    ty_ray down = {ty_step(mapping->origin, up, mapping->radius), ty_negate(up)};
    return mapping->radius - 1.25 * ty_solver_thread_wall(scout, &down, mapping->radius);
}

static bool mapping_layer(ty_ms_domain *domain, const ty_container *container,
                          const ty_solver_thread *scout)
{
    ty_grid_mapping mapping;
    for (size_t i = 0; container->convex && i < container->convex->body.curve_count; i++) {
        if (!is_ball(&container->convex->body.curves[i], &mapping.origin, &mapping.radius))
            continue;
        ty_vec3 pole = pole_for(ty_sub(scout->cursor->media->sampling.eye, mapping.origin));
        mapping.frame = frame_about(pole, upright.axes[0]);
        double floor = layer_floor(scout, container->convex, &mapping), reach = 3 * mapping.radius;
        if (!(floor > (1 - thickest_layer) * mapping.radius))
            continue;
        domain->radiance_cache.mapping = mapping;
        domain->bounds =
            (ty_box){ty_vec(-reach, floor, -reach), ty_vec(reach, mapping.radius, reach)};
        return true;
    }
    return false;
}

/* Its axes follow the container's flat sides, so that a leaning sheet is still thin. */
static ty_basis frame_of_sides(const ty_convex *body)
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

static ty_box box_in_frame(const ty_basis *frame, const ty_container *container, ty_box world)
{
    ty_matrix turn = {.row = {frame->axes[0], frame->axes[1], frame->axes[2]}};
    ty_box box = ty_matrix_box(&turn, ty_box_overlap(container->bounds, world));
    for (size_t i = 0; container->convex && i < container->convex->body.side_count; i++) {
        const ty_halfspace *side = &container->convex->body.sides[i];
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

static ty_ms_domain *make_domain(ty_arena *arena, const ty_container *container,
                                 const ty_solver_thread *scout)
{
    ty_ms_domain *domain = TY_NEW(arena, ty_ms_domain);
    if (mapping_layer(domain, container, scout))
        return domain;
    ty_basis *frame = &domain->radiance_cache.mapping.frame;
    *frame = container->convex ? frame_of_sides(&container->convex->body) : upright;
    domain->bounds =
        box_in_frame(frame, container, ty_sampling_bounds(&scout->cursor->media->sampling));
    domain->content = ty_box_volume(domain->bounds);
    domain->open = ty_box_is_finite(container->bounds);
    return domain;
}

typedef struct search {
    const ty_media *media;
    const ty_container *container;
    ty_ms_domain **domains; /* For each container so far. */
    ty_ms_domain *found;
} search;

static bool touches(void *context, const ty_box *box)
{
    const search *s = context;
    return !ty_box_is_empty(ty_box_overlap(*box, s->container->bounds));
}

static double size_of(const ty_container *container)
{
    return ty_length(ty_box_size(container->bounds));
}

static bool try_joining(void *context, uint32_t item)
{
    search *s = context;
    ty_ms_domain *domain = s->domains[item];
    if (!domain || !domain->open ||
        size_of(&s->media->containers.items[item]) > most_disparity * size_of(s->container))
        return true;
    ty_box own =
        box_in_frame(&domain->radiance_cache.mapping.frame, s->container, ty_box_everything());
    ty_box joined = ty_box_join(domain->bounds, own);
    if (ty_box_volume(joined) > most_waste * (domain->content + ty_box_volume(own)))
        return true;
    domain->bounds = joined;
    domain->content += ty_box_volume(own);
    s->found = domain;
    return false;
}

static int compare_sizes(const void *a, const void *b)
{
    const ty_container *first = *(ty_container *const *)a, *second = *(ty_container *const *)b;
    if (size_of(first) != size_of(second))
        return size_of(first) > size_of(second) ? -1 : 1;
    return first < second ? -1 : first > second;
}

ty_ms_domains ty_ms_domains_find(ty_arena *arena, ty_media *media, const ty_solver_thread *scout)
{
    size_t count = media->containers.count;
    ty_container **order = TY_NEW_ARRAY(scout->arena, ty_container *, count);
    for (size_t i = 0; i < count; i++)
        order[i] = &media->containers.items[i];
    qsort(order, count, sizeof(ty_container *), compare_sizes);

    ty_ms_domains domains = {0};
    ty_ms_domain **by_container = TY_NEW_ARRAY(scout->arena, ty_ms_domain *, count);
    for (size_t i = 0; i < count; i++) {
        search s = {media, order[i], by_container, NULL};
        for (size_t j = 0; j < order[i]->medium_count; j++) {
            ty_medium *medium = &order[i]->media[j];
            if (!ty_medium_needs_ambience(medium))
                continue;
            if (!s.found && ty_bvh_search(&media->bvh, &(ty_bvh_query){touches, try_joining, &s}))
                TY_PUSH(arena, domains) = s.found = make_domain(arena, order[i], scout);
            s.found->gain = medium->light_gain * medium->delta.mean;
            medium->radiance_cache = &s.found->radiance_cache;
        }
        by_container[order[i] - media->containers.items] = s.found;
    }
    return domains;
}
