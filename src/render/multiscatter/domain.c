#include "render/multiscatter/domain.h"

#include <stdlib.h>

#include "medium/ray_interval.h"

/* A container gets a spherical mapping if it is no thicker than this fraction of its radius. */
static const double thickest_layer = 0.2;

/* A container joins the domain of one that it touches if that one is at most `most_size_ratio`
 * times larger, and the domain's box stays within `most_volume_ratio` times its filled volume. */
static const double most_size_ratio = 3, most_volume_ratio = 3;

static const ty_basis upright = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};

static bool is_sphere(const ty_quadric_form *quadric, ty_vec3 *centre, double *radius)
{
    ty_matrix ellipsoid;
    if (!ty_convex_ellipsoid(&(ty_convex){.quadrics = {*quadric}, .quadric_count = 1}, &ellipsoid))
        return false;
    *centre = ellipsoid.offset;
    *radius = sqrt(ellipsoid.row[0].x);
    for (int i = 0; i < 3; i++)
        if (!(fabs(ellipsoid.row[i].at[i] / ellipsoid.row[0].x - 1) < 1e-9))
            return false;
    return true;
}

/* A basis whose y is `up`, and whose x is as close as possible to `aside`. */
static ty_basis frame_about(ty_vec3 up, ty_vec3 aside)
{
    ty_vec3 ahead = ty_cross(aside, up);
    ahead = ty_length(ahead) > 1e-6 * ty_length(aside) ? ty_unit(ahead) : ty_perpendicular(up);
    return (ty_basis){{ty_cross(up, ahead), up, ahead}};
}

/* The pole is near the camera. It is quantised so that small moves of the camera do not shift
 * it. */
static ty_vec3 pole_for(ty_vec3 offset)
{
    ty_vec3 pole = ty_magnitude(offset) > 0 ? ty_unit(offset) : upright.axes[1];
    return ty_unit(ty_vec(round(4 * pole.x), round(4 * pole.y), round(4 * pole.z)));
}

/* The inner radius of a sphere's media: that of its hole, or a little below the ground. */
static double inner_radius(const ty_solver_thread *thread, const ty_convex_bound *convex,
                           const ty_grid_mapping *mapping)
{
    ty_vec3 centre,
        up = ty_unit(ty_sub(thread->march_thread->marcher->media->sampling.eye, mapping->origin));
    double radius;
    if (convex->hole && convex->hole->quadric_count == 1 && convex->hole->side_count == 0 &&
        is_sphere(convex->hole->quadrics, &centre, &radius))
        return radius - ty_length(ty_sub(centre, mapping->origin));
    const ty_atmosphere *atmosphere = ty_atmosphere_about(
        &thread->march_thread->marcher->media->atmospheres, mapping->origin, mapping->radius);
    if (atmosphere && atmosphere->radii.low < mapping->radius)
        return mapping->radius - 1.25 * (mapping->radius - atmosphere->radii.low);
    ty_ray down = {ty_step(mapping->origin, up, mapping->radius), ty_negate(up)};
    return mapping->radius -
           1.25 * ty_solver_thread_opaque_distance(thread, &down, mapping->radius);
}

static bool try_spherical_mapping(ty_ms_domain *domain, const ty_container *container,
                                  const ty_solver_thread *thread)
{
    ty_grid_mapping mapping;
    for (size_t i = 0; container->convex && i < container->convex->body.quadric_count; i++) {
        if (!is_sphere(&container->convex->body.quadrics[i], &mapping.origin, &mapping.radius))
            continue;
        ty_vec3 pole =
            pole_for(ty_sub(thread->march_thread->marcher->media->sampling.eye, mapping.origin));
        mapping.frame = frame_about(pole, upright.axes[0]);
        double floor = inner_radius(thread, container->convex, &mapping),
               reach = 3 * mapping.radius;
        if (!(floor > (1 - thickest_layer) * mapping.radius))
            continue;
        domain->radiance_cache.mapping = mapping;
        domain->bounds =
            (ty_box){ty_vec(-reach, floor, -reach), ty_vec(reach, mapping.radius, reach)};
        return true;
    }
    return false;
}

/* A basis aligned with the container's flat sides, so that a tilted slab still has a thin box. */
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
    ty_matrix rotation = {.row = {frame->axes[0], frame->axes[1], frame->axes[2]}};
    ty_box box = ty_matrix_box(&rotation, ty_box_overlap(container->bounds, world));
    for (size_t i = 0; container->convex && i < container->convex->body.side_count; i++) {
        const ty_halfspace *side = &container->convex->body.sides[i];
        ty_vec3 normal = ty_matrix_direction(&rotation, side->normal);
        for (int axis = 0; axis < 3; axis++) {
            if (fabs(normal.at[axis]) < (1 - 1e-12) * ty_length(normal))
                continue;
            double plane = side->offset / normal.at[axis];
            if (normal.at[axis] > 0)
                box.high.at[axis] = ty_min(box.high.at[axis], plane);
            else
                box.low.at[axis] = ty_max(box.low.at[axis], plane);
        }
    }
    return box;
}

static ty_ms_domain *make_domain(ty_arena *arena, const ty_container *container,
                                 const ty_solver_thread *thread)
{
    ty_ms_domain *domain = TY_NEW(arena, ty_ms_domain);
    domain->radiance_cache.source = ty_radiance_cache_source(thread->tracer->scene->options.simd);
    if (try_spherical_mapping(domain, container, thread))
        return domain;
    ty_basis *frame = &domain->radiance_cache.mapping.frame;
    *frame = container->convex ? frame_of_sides(&container->convex->body) : upright;
    domain->bounds = box_in_frame(
        frame, container, ty_sampling_bounds(&thread->march_thread->marcher->media->sampling));
    domain->filled_volume = ty_box_volume(domain->bounds);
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
        size_of(&s->media->containers.items[item]) > most_size_ratio * size_of(s->container))
        return true;
    ty_box own =
        box_in_frame(&domain->radiance_cache.mapping.frame, s->container, ty_box_everything());
    ty_box joined = ty_box_join(domain->bounds, own);
    if (ty_box_volume(joined) > most_volume_ratio * (domain->filled_volume + ty_box_volume(own)))
        return true;
    domain->bounds = joined;
    domain->filled_volume += ty_box_volume(own);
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

ty_ms_domains ty_ms_domains_find(ty_arena *arena, ty_marcher *marcher,
                                 const ty_solver_thread *thread)
{
    const ty_media *media = marcher->media;
    size_t count = media->containers.count;
    ty_container **order = TY_NEW_ARRAY(thread->arena, ty_container *, count);
    for (size_t i = 0; i < count; i++)
        order[i] = &media->containers.items[i];
    qsort(order, count, sizeof(ty_container *), compare_sizes);

    ty_ms_domains domains = {0};
    ty_ms_domain **by_container = TY_NEW_ARRAY(thread->arena, ty_ms_domain *, count);
    for (size_t i = 0; i < count; i++) {
        search s = {media, order[i], by_container, NULL};
        for (size_t j = 0; j < order[i]->medium_count; j++) {
            ty_medium *medium = &order[i]->media[j];
            if (!ty_needs_radiance_cache(marcher, medium))
                continue;
            if (!s.found && ty_bvh_search(&media->bvh, &(ty_bvh_query){touches, try_joining, &s}))
                TY_PUSH(arena, domains) = s.found = make_domain(arena, order[i], thread);
            s.found->gain = medium->light_gain * medium->delta.phase_mean;
            marcher->radiance_sources[medium->number] = &s.found->radiance_cache.source;
        }
        by_container[order[i] - media->containers.items] = s.found;
    }
    return domains;
}
