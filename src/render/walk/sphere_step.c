#include "render/walk/sphere_step.h"

#include "render/scene/fog_along.h"
#include "render/scene/media.h"

/* In transport mean free paths: the margin that a sphere keeps from all else, beyond which light
 * from outside has become diffuse; and the least radius that pays. */
static const double margin = 4, least_radius = 2;

enum { MOST_OBSTACLES = 64 };

/* A surface, or the wall of a volume. */
typedef struct obstacle {
    ty_box bounds;
    const ty_convex_bound *convex; /* May be NULL. */
} obstacle;

typedef struct ty_obstacles {
    TY_LIST(obstacle) list;
} ty_obstacles;

static double longest_free_path(const ty_walk_medium *medium)
{
    ty_rgba sigma = ty_walk_medium_transport(medium);
    return 1 / ty_min(sigma[0], ty_min(sigma[1], sigma[2]));
}

static bool can_diffuse(const ty_volumes *volumes, const ty_volume *own)
{
    if (own->kind != TY_VOLUME_UNIFORM || !own->container->convex || !own->container->physical ||
        ty_scene_has_fog(volumes->scene->graph))
        return false;
    ty_vec3 size = ty_box_size(own->container->bounds);
    return !ty_rgba_is_black(own->medium->multiple) &&
           ty_min(size.x, ty_min(size.y, size.z)) >
               2 * (margin + least_radius) * longest_free_path(own->medium);
}

static bool meets(const ty_volume *own, ty_box bounds)
{
    return !ty_box_is_empty(ty_box_overlap(own->container->bounds, bounds));
}

/* Air is too thin to count. Returns NULL if there are too many. */
static const ty_obstacles *obstacles_in(ty_arena *arena, const ty_volumes *volumes,
                                        const ty_volume *own)
{
    const ty_solid *world = volumes->scene->world;
    ty_obstacles found = {0};
    TY_PUSH(arena, found.list) = (obstacle){ty_box_everything(), own->container->convex};
    for (size_t i = 0; i < world->child_count && found.list.count <= MOST_OBSTACLES; i++)
        if (meets(own, world->children[i].bounds))
            TY_PUSH(arena, found.list) = (obstacle){world->children[i].bounds,
                                                    ty_convex_bound_of(arena, &world->children[i])};
    for (const ty_volume *other = volumes->list.items;
         other < TY_END(volumes->list) && found.list.count <= MOST_OBSTACLES; other++)
        if (other != own && other->kind != TY_VOLUME_AIR && meets(own, other->container->bounds))
            TY_PUSH(arena, found.list) = (obstacle){other->container->bounds, NULL};
    return found.list.count <= MOST_OBSTACLES ? TY_CLONE(arena, &found) : NULL;
}

void ty_sphere_steps_prepare(ty_arena *arena, const ty_volumes *volumes)
{
    for (ty_volume *own = volumes->list.items; own < TY_END(volumes->list); own++)
        own->obstacles = can_diffuse(volumes, own) ? obstacles_in(arena, volumes, own) : NULL;
}

static double distance_to(const obstacle *own, ty_vec3 point)
{
    ty_vec3 outside;
    for (int i = 0; i < 3; i++)
        outside.at[i] =
            point.at[i] - ty_clamp(point.at[i], own->bounds.low.at[i], own->bounds.high.at[i]);
    return ty_max(ty_length(outside),
                  own->convex ? ty_convex_bound_clearance(own->convex, point) : 0);
}

/* The plane from which a parallel light shines is an obstacle too. */
static double clearance_at(const ty_stream_scene *shared, const ty_volume *volume, ty_vec3 point)
{
    double clearance = shared->volumes->media->sampling.max_distance;
    for (size_t i = 0; i < volume->obstacles->list.count; i++)
        clearance = ty_min(clearance, distance_to(&volume->obstacles->list.items[i], point));
    for (size_t i = 0; i < shared->scene->light_count; i++)
        if (shared->scene->lights[i].directional)
            clearance = ty_min(clearance,
                               fabs(ty_light_sample_at(&shared->scene->lights[i], point).distance));
    return clearance;
}

typedef struct sphere {
    ty_vec3 centre;
    double radius;
    ty_rgba transport;
    ty_rgba decay; /* Diffuse light falls by a factor e over the inverse of this. */
} sphere;

/* sinh(k (radius - distance)) / (distance sinh(k radius)) */
static ty_rgba green_function(const sphere *ball, double distance)
{
    ty_rgba values = {0};
    for (int c = 0; c < 3; c++) {
        double k = ty_max(ball->decay[c], 1e-6 / ball->radius);
        values[c] = (float)(exp(-k * distance) * expm1(-2 * k * (ball->radius - distance)) /
                            expm1(-2 * k * ball->radius) / distance);
    }
    return values;
}

/* A lamp's light starts to diffuse from its first collision, which is sampled. */
static ty_rgba light_of_lamp(const sphere *ball, const ty_walk_medium *medium, const ty_light *lamp,
                             ty_rng *rng)
{
    double rate = 1 / longest_free_path(medium), reach = ty_rng_gap(rng) / rate;
    ty_vec3 point = ty_step(lamp->source.position, ty_rng_direction(rng), reach);
    double distance = ty_length(ty_sub(point, ball->centre));
    if (distance >= ball->radius)
        return ty_rgba_all(0);
    ty_light_sample to_light = ty_light_sample_at(lamp, point);
    ty_rgba scattered =
        medium->multiple * (1 - medium->g) / (float)rate *
        ty_beer_transmittance((ball->transport - ty_rgba_all((float)rate)) * (float)reach);
    return ty_rgba_of(&lamp->source.color) * scattered * ball->transport *
           green_function(ball, distance) *
           (float)(0.75 * reach * reach * ty_light_strength(lamp, point, &to_light));
}

static ty_rgba light_of_lamps(const ty_stream_scene *shared, const sphere *ball,
                              const ty_walk_medium *medium, unsigned surface_group, ty_rng *rng)
{
    double reach = ball->radius + margin * longest_free_path(medium);
    ty_rgba sum = {0};
    for (const ty_media_light *own = shared->lights;
         own < shared->lights + shared->scene->light_count; own++)
        if (own->lights_media && !own->light->directional &&
            ty_length(ty_sub(own->light->source.position, ball->centre)) < reach &&
            ty_light_shines_on(shared->scene, own->light, medium->medium, surface_group))
            sum += light_of_lamp(ball, medium, own->light, rng);
    return sum;
}

ty_sphere_step ty_sphere_step_from(const ty_stream_scene *shared, const ty_volume *volume,
                                   ty_vec3 point, unsigned surface_group, ty_rng *rng)
{
    const ty_walk_medium *medium = volume->medium;
    double free_path = longest_free_path(medium);
    sphere ball = {point, clearance_at(shared, volume, point) - margin * free_path,
                   .transport = ty_walk_medium_transport(medium)};
    if (!(ball.radius > least_radius * free_path))
        return (ty_sphere_step){0};
    ty_sphere_step step = {(float)(ball.radius / free_path),
                           .end = ty_step(ball.centre, ty_rng_direction(rng), ball.radius)};
    for (int c = 0; c < 3; c++) {
        double absorption = medium->sigma_t[c] - medium->multiple[c];
        ball.decay[c] = (float)sqrt(3 * absorption * ball.transport[c]);
        double x = ty_clamp(ball.decay[c] * ball.radius, 1e-3, 80), kept = x / sinh(x);
        step.weight[c] = (float)kept;
        step.light[c] =
            (float)(3 * ball.transport[c] * ball.radius * ball.radius * (1 - kept) / (x * x)) *
            medium->emission[c];
    }
    step.light += light_of_lamps(shared, &ball, medium, surface_group, rng);
    return step;
}
