#include "render/scene/media_warnings.h"

#include "base/random.h"

enum { MOST_PLACES = 32, RAYS = 24, POINTS_ON_RAY = 4 };

/* A function this little outside [0, 1] at a container's wall is only rounding. */
static const double wrap_margin = 1e-6;

typedef struct adviser {
    const ty_media *media;
    ty_probe probe;
    ty_rng rng;
    ty_place places[MOST_PLACES];
    size_t place_count;
} adviser;

static bool is_new_place(adviser *a, ty_place place)
{
    for (size_t i = 0; i < a->place_count; i++)
        if (a->places[i].source == place.source && a->places[i].offset == place.offset)
            return false;
    if (a->place_count == MOST_PLACES)
        return false;
    a->places[a->place_count++] = place;
    return true;
}

/* Half of the rays are the camera's, and half go to the container. Each ends at an opaque surface,
 * so that what a density does under the ground is no one's concern. */
static bool cast_ray(adviser *a, const ty_container *container, int number, ty_cast *cast)
{
    const ty_render_scene *scene = a->media->scene;
    double x = ty_rng_unit(&a->rng) * scene->options.width;
    double y = ty_rng_unit(&a->rng) * scene->options.height;
    *cast = (ty_cast){.along = {0, a->media->sampling.horizon}, .hidden = TY_OBJECT_NO_IMAGE};
    if (!ty_camera_ray(&scene->camera, x, y, &cast->ray))
        return false;
    if (number % 2 == 1 && ty_box_is_finite(container->bounds))
        cast->ray.direction =
            ty_unit(ty_sub(ty_rng_point(&a->rng, container->bounds), cast->ray.origin));
    ty_hit hit;
    if (ty_solid_nearest(scene->world, &a->probe, cast, &hit) && hit.leaf->label.opaque)
        cast->along.high = hit.distance;
    return true;
}

/* Also notes in the error context a density that gives no number. */
static bool find_wrap(adviser *a, const ty_medium *medium, ty_vec3 *point, double *value)
{
    for (int number = 0; number < RAYS; number++) {
        ty_cast cast;
        if (!cast_ray(a, medium->container, number, &cast))
            continue;
        const ty_spans *spans =
            ty_container_spans(medium->container, &a->probe, &cast.ray, cast.along);
        for (int i = 0; i < POINTS_ON_RAY && spans->count > 0; i++) {
            *point = ty_ray_at(&cast.ray,
                               ty_rng_between(&a->rng, spans->items[0].low, spans->items[0].high));
            if (ty_field_is_undefined(medium->field, *point))
                ty_note_undefined(a->probe.arena->errors, medium->place);
            else if (!medium->container->physical && ty_field_wraps(medium->field, *point, value) &&
                     fabs(*value - 0.5) > 0.5 + wrap_margin)
                return true;
        }
    }
    return false;
}

static void check_wrap(adviser *a, const ty_medium *medium)
{
    ty_vec3 point;
    double value;
    if (medium->field && is_new_place(a, medium->place) && find_wrap(a, medium, &point, &value))
        ty_warn(&a->media->scene->options.log, medium->place,
                "a density function of this media is %.3g at <%.4g, %.4g, %.4g>, and values "
                "outside 0 to 1 wrap around; limit it with min() and max(), and scale the media's "
                "colours instead",
                value, point.x, point.y, point.z);
}

void ty_media_advise(ty_arena *arena, const ty_media *media)
{
    const ty_render_scene *scene = media->scene;
    adviser a = {.media = media, .probe = {.arena = arena}, .rng = ty_rng_seed(1)};
    for (size_t i = 0; i < scene->containers.count; i++) {
        const ty_container_instance *container = &scene->containers.items[i];
        if (!container->hollow && is_new_place(&a, container->object->place))
            ty_warn(&scene->options.log, container->object->place,
                    "this object's media are not seen, because it is not 'hollow'");
    }
    a.place_count = 0;
    for (size_t i = 0; i < media->containers.count; i++)
        for (size_t j = 0; j < media->containers.items[i].medium_count; j++)
            check_wrap(&a, &media->containers.items[i].media[j]);
}
