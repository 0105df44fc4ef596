#include "render/scene/media_warnings.h"

#include "base/random.h"

enum { MAX_PLACES = 32, RAYS = 24, POINTS_ON_RAY = 4 };

/* A value this close to [0, 1] is taken for a rounding error at the container's boundary. */
static const double wrap_margin = 1e-6;

typedef struct checker {
    const ty_render_scene *scene;
    const ty_media *media;
    ty_probe probe;
    ty_rng rng;
    ty_place places[MAX_PLACES];
    size_t place_count;
} checker;

static bool is_new_place(checker *self, ty_place place)
{
    for (size_t i = 0; i < self->place_count; i++)
        if (self->places[i].source == place.source && self->places[i].offset == place.offset)
            return false;
    if (self->place_count == MAX_PLACES)
        return false;
    self->places[self->place_count++] = place;
    return true;
}

/* Half of the rays are camera rays, and half aim at the container. Each ends at an opaque surface,
 * so that the density under the ground causes no warning. */
static bool cast_ray(checker *self, const ty_container *container, int number, ty_cast *cast)
{
    const ty_render_scene *scene = self->scene;
    double x = ty_rng_unit(&self->rng) * scene->options.width;
    double y = ty_rng_unit(&self->rng) * scene->options.height;
    *cast =
        (ty_cast){.along = {0, self->media->sampling.max_distance}, .hidden = TY_OBJECT_NO_IMAGE};
    if (!ty_camera_ray(&scene->camera, x, y, &cast->ray))
        return false;
    if (number % 2 == 1 && ty_box_is_finite(container->bounds))
        cast->ray.direction =
            ty_unit(ty_sub(ty_rng_point(&self->rng, container->bounds), cast->ray.origin));
    ty_hit hit;
    if (ty_solid_nearest(scene->world, &self->probe, cast, &hit) && hit.leaf->label.opaque)
        cast->along.high = hit.distance;
    return true;
}

/* Looks for a point at which the density wraps around. Also notes in the error context if the
 * density is not a number. */
static bool find_wrap(checker *self, const ty_medium *medium, ty_vec3 *point, double *value)
{
    for (int number = 0; number < RAYS; number++) {
        ty_cast cast;
        if (!cast_ray(self, medium->container, number, &cast))
            continue;
        const ty_spans *spans =
            ty_container_spans(medium->container, &self->probe, &cast.ray, cast.along);
        for (int i = 0; i < POINTS_ON_RAY && spans->count > 0; i++) {
            *point = ty_ray_at(
                &cast.ray, ty_rng_between(&self->rng, spans->items[0].low, spans->items[0].high));
            if (ty_field_is_undefined(medium->field, *point))
                ty_note_undefined(self->probe.arena->errors, medium->place);
            else if (!medium->container->physical && ty_field_wraps(medium->field, *point, value) &&
                     fabs(*value - 0.5) > 0.5 + wrap_margin)
                return true;
        }
    }
    return false;
}

static void check_wrap(checker *self, const ty_medium *medium)
{
    ty_vec3 point;
    double value;
    if (medium->field && is_new_place(self, medium->place) &&
        find_wrap(self, medium, &point, &value))
        ty_warn(&self->scene->options.log, medium->place,
                "a density function of this media is %.3g at <%.4g, %.4g, %.4g>, and values "
                "outside 0 to 1 wrap around; limit it with min() and max(), and scale the media's "
                "colours instead",
                value, point.x, point.y, point.z);
}

void ty_media_warn(ty_arena *arena, const ty_render_scene *scene, const ty_media *media)
{
    checker self = {
        .scene = scene, .media = media, .probe = {.arena = arena}, .rng = ty_rng_seed(1)};
    for (size_t i = 0; i < scene->containers.count; i++) {
        const ty_container_instance *container = &scene->containers.items[i];
        if (!container->hollow && is_new_place(&self, container->object->place))
            ty_warn(&scene->options.log, container->object->place,
                    "this object's media are not seen, because it is not 'hollow'");
    }
    self.place_count = 0;
    for (size_t i = 0; i < media->containers.count; i++)
        for (size_t j = 0; j < media->containers.items[i].medium_count; j++)
            check_wrap(&self, &media->containers.items[i].media[j]);
}
