#include "render/indirect/sky_probe.h"

enum { MOST_FOCI = 8, MOST_SPLITS = 12 };

/* From the nadir up: the sine of each ring's upper elevation, and its patches. The sky changes most
 * just above the horizon. */
static const struct ring {
    double top;
    int patches;
} rings[] = {{-0.8, 4},  {-0.5, 8},  {-0.2, 12}, {0, 12},   {0.06, 12}, {0.16, 16},
             {0.32, 16}, {0.52, 16}, {0.72, 14}, {0.9, 12}, {1, 6}};

/* So many rays cross the radius of a container that emits, and of one that only scatters. */
static const double rays_across_flame = 5, rays_across_cloud = 1.5;

/* The glow about a light is followed down to this angle. */
static const double light_angle = 0.06;

/* A small, bright thing that one ray for each patch would miss or overrate. */
typedef struct focus {
    ty_vec3 direction;
    double angle, finest; /* Its radius, and the angle between rays within that. */
    double promise;
} focus;

typedef struct survey {
    ty_vec3 point;
    focus foci[MOST_FOCI]; /* The most promising. */

    ty_direction_bin_sum sum;
} survey;

static void consider(survey *s, focus candidate)
{
    focus *least = s->foci;
    for (focus *other = s->foci; other < s->foci + MOST_FOCI; other++)
        least = other->promise < least->promise ? other : least;
    if (candidate.promise > least->promise)
        *least = candidate;
}

static void consider_container(survey *s, const ty_container *container)
{
    ty_vec3 offset = ty_sub(ty_box_centre(container->bounds), s->point);
    double radius = ty_length(ty_box_size(container->bounds)) / 2,
           angle = ty_min(radius / ty_length(offset), 1.5);
    for (const ty_medium *medium = container->media;
         medium < container->media + container->medium_count; medium++) {
        bool emits = ty_rgb_peak(medium->emission) > 0;
        if (medium->orders != TY_ORDERS_ONE && (emits || angle < 1) && ty_length(offset) > 0)
            consider(s, (focus){ty_unit(offset), angle,
                                angle / (emits ? rays_across_flame : rays_across_cloud),
                                angle * angle *
                                    ty_min(2 * radius * ty_rgb_peak(medium->source),
                                           medium->max_radiance)});
    }
}

static void find_foci(survey *s, const ty_media *media)
{
    for (size_t i = 0; i < media->containers.count; i++)
        if (ty_box_is_finite(media->containers.items[i].bounds))
            consider_container(s, &media->containers.items[i]);
    for (const ty_light *light = media->scene->lights;
         light < media->scene->lights + media->scene->light_count; light++) {
        ty_light_sample beam = ty_light_sample_at(light, s->point);
        if (!light->directional && beam.distance > 0)
            consider(s, (focus){beam.direction, light_angle, light_angle,
                                light_angle * ty_rgb_peak(light->source.color) *
                                    ty_light_strength(light, s->point, &beam)});
    }
}

static bool is_too_wide(const survey *s, ty_vec3 direction, double angle)
{
    for (const focus *f = s->foci; f < s->foci + MOST_FOCI; f++)
        if (f->promise > 0 && angle > f->finest &&
            ty_length(ty_sub(direction, f->direction)) < f->angle + 0.8 * angle)
            return true;
    return false;
}

static void add_window(survey *s, ty_solid_angle window, int splits)
{
    double level = sqrt(1 - window.centre[0] * window.centre[0]);
    double angles[2] = {window.sides[0] / level, 2 * TY_PI * window.sides[1] * level};
    int longer = angles[1] > angles[0];
    if (splits == MOST_SPLITS ||
        !is_too_wide(s, ty_solid_angle_direction(&window, s->sum.frame), angles[longer])) {
        ty_direction_bin_add(&s->sum, &window);
        return;
    }
    window.sides[longer] /= 2;
    window.centre[longer] -= window.sides[longer] / 2;
    add_window(s, window, splits + 1);
    window.centre[longer] += window.sides[longer];
    add_window(s, window, splits + 1);
}

/* The zenith at the camera, if there is a planet's air. */
static ty_basis upright_frame(const ty_media *media)
{
    ty_vec3 up = ty_vec(0, 1, 0);
    for (const ty_container *container = media->containers.items;
         container < TY_END(media->containers); container++)
        for (size_t i = 0; i < container->medium_count; i++) {
            const ty_radiance_cache *radiance_cache = container->media[i].radiance_cache;
            ty_vec3 out = radiance_cache && radiance_cache->air
                              ? ty_sub(media->sampling.eye, radiance_cache->air->centre)
                              : up;
            up = ty_length(out) > 0 ? ty_unit(out) : up;
        }
    ty_vec3 aside = ty_perpendicular(up);
    return (ty_basis){{aside, up, ty_cross(aside, up)}};
}

void ty_sky_probe_fill(ty_sky_probe *dome, ty_media_cursor *cursor, ty_froxel_column *column,
                       ty_vec3 point)
{
    survey s = {.point = point};
    find_foci(&s, cursor->media);
    dome->frame = upright_frame(cursor->media);
    ty_direction_bin *patch = dome->patches;
    for (const struct ring *ring = rings; ring < rings + TY_COUNT(rings); ring++) {
        double bottom = ring > rings ? ring[-1].top : -1, turn = 1.0 / ring->patches;
        for (int i = 0; i < ring->patches; i++) {
            ty_arena_mark mark = cursor->worker->scratch.top;
            s.sum = (ty_direction_bin_sum){cursor, column, &dome->frame, .point = point};
            add_window(&s,
                       (ty_solid_angle){{(bottom + ring->top) / 2, (i + 0.5) * turn},
                                        {ring->top - bottom, turn}},
                       0);
            *patch++ = ty_direction_bin_finish(&s.sum);
            ty_arena_rewind(&cursor->worker->scratch, mark);
        }
    }
}

double ty_sky_probe_distance(const ty_sky_probe *dome, ty_vec3 normal)
{
    double light = 0, nearness = 0;
    for (const ty_direction_bin *patch = dome->patches; patch < dome->patches + TY_PROBE_BINS;
         patch++) {
        double own = patch->radiance[TY_TRANSPARENCY] * ty_dot(patch->direction, normal);
        if (own > 0) {
            light += own;
            nearness += own / ty_direction_bin_distance(patch);
        }
    }
    return light > 0 ? light / nearness : INFINITY;
}
