#include "render/indirect/sky_probe.h"

enum { MOST_HOT_SPOTS = 8, MOST_SPLITS = 12 };

/* From the nadir up: the sine of each ring's upper elevation, and its number of bins. The sky
 * changes most just above the horizon. */
static const struct ring {
    double top;
    int bins;
} rings[] = {{-0.8, 4},  {-0.5, 8},  {-0.2, 12}, {0, 12},   {0.06, 12}, {0.16, 16},
             {0.32, 16}, {0.52, 16}, {0.72, 14}, {0.9, 12}, {1, 6}};

/* The number of rays across the radius of a container that emits, and of one that only scatters. */
static const double rays_across_emitter = 5, rays_across_scatterer = 1.5;

/* Bins that face a light are subdivided down to this angle. */
static const double light_angle = 0.06;

/* A small, bright source that one ray for each bin would miss or overestimate. */
typedef struct hot_spot {
    ty_vec3 direction;
    double angle, finest; /* Its radius, and the angle between rays within that. */
    double importance;
} hot_spot;

typedef struct probe_builder {
    ty_vec3 point;
    hot_spot hot_spots[MOST_HOT_SPOTS]; /* The most important. */

    ty_direction_bin_sum sum;
} probe_builder;

static void consider(probe_builder *s, hot_spot candidate)
{
    hot_spot *least = s->hot_spots;
    for (hot_spot *other = s->hot_spots; other < s->hot_spots + MOST_HOT_SPOTS; other++)
        least = other->importance < least->importance ? other : least;
    if (candidate.importance > least->importance)
        *least = candidate;
}

static void consider_container(probe_builder *s, const ty_container *container)
{
    ty_vec3 offset = ty_sub(ty_box_centre(container->bounds), s->point);
    double radius = ty_length(ty_box_size(container->bounds)) / 2,
           angle = ty_min(radius / ty_length(offset), 1.5);
    for (const ty_medium *medium = container->media;
         medium < container->media + container->medium_count; medium++) {
        bool emits = ty_rgb_peak(medium->emission) > 0;
        if (medium->orders != TY_ORDERS_ONE && (emits || angle < 1) && ty_length(offset) > 0)
            consider(s, (hot_spot){ty_unit(offset), angle,
                                   angle / (emits ? rays_across_emitter : rays_across_scatterer),
                                   angle * angle *
                                       ty_min(2 * radius * ty_rgb_peak(medium->typical_source),
                                              medium->max_radiance)});
    }
}

static void find_hot_spots(probe_builder *s, const ty_marcher *marcher)
{
    const ty_media *media = marcher->media;
    for (size_t i = 0; i < media->containers.count; i++)
        if (ty_box_is_finite(media->containers.items[i].bounds))
            consider_container(s, &media->containers.items[i]);
    for (const ty_light *light = marcher->scene->lights;
         light < marcher->scene->lights + marcher->scene->light_count; light++) {
        ty_light_sample to_light = ty_light_sample_at(light, s->point);
        if (!light->directional && to_light.distance > 0)
            consider(s, (hot_spot){to_light.direction, light_angle, light_angle,
                                   light_angle * ty_rgb_peak(light->source.color) *
                                       ty_light_strength(light, s->point, &to_light)});
    }
}

static bool is_too_wide(const probe_builder *s, ty_vec3 direction, double angle)
{
    for (const hot_spot *spot = s->hot_spots; spot < s->hot_spots + MOST_HOT_SPOTS; spot++)
        if (spot->importance > 0 && angle > spot->finest &&
            ty_length(ty_sub(direction, spot->direction)) < spot->angle + 0.8 * angle)
            return true;
    return false;
}

static void add_solid_angle(probe_builder *s, ty_solid_angle solid_angle, int splits)
{
    double level = sqrt(1 - solid_angle.centre[0] * solid_angle.centre[0]);
    double angles[2] = {solid_angle.sides[0] / level, 2 * TY_PI * solid_angle.sides[1] * level};
    int longer = angles[1] > angles[0];
    if (splits == MOST_SPLITS ||
        !is_too_wide(s, ty_solid_angle_direction(&solid_angle, s->sum.frame), angles[longer])) {
        ty_direction_bin_add(&s->sum, &solid_angle);
        return;
    }
    solid_angle.sides[longer] /= 2;
    solid_angle.centre[longer] -= solid_angle.sides[longer] / 2;
    add_solid_angle(s, solid_angle, splits + 1);
    solid_angle.centre[longer] += solid_angle.sides[longer];
    add_solid_angle(s, solid_angle, splits + 1);
}

/* A basis whose y is the zenith at the camera if there is an atmosphere, and else the world's y. */
static ty_basis upright_frame(const ty_media *media)
{
    ty_vec3 up = ty_vec(0, 1, 0);
    for (size_t i = 0; i < media->atmospheres.count; i++)
        up = ty_unit(ty_sub(media->sampling.eye, media->atmospheres.items[i].centre));
    ty_vec3 aside = ty_perpendicular(up);
    return (ty_basis){{aside, up, ty_cross(aside, up)}};
}

void ty_sky_probe_fill(ty_sky_probe *probe, ty_march_thread *march_thread, ty_froxel_column *column,
                       ty_vec3 point)
{
    probe_builder s = {.point = point};
    find_hot_spots(&s, march_thread->marcher);
    probe->frame = upright_frame(march_thread->marcher->media);
    ty_direction_bin *bin = probe->bins;
    for (const struct ring *ring = rings; ring < rings + TY_COUNT(rings); ring++) {
        double bottom = ring > rings ? ring[-1].top : -1, turn = 1.0 / ring->bins;
        for (int i = 0; i < ring->bins; i++) {
            ty_arena_mark mark = march_thread->worker->scratch.top;
            s.sum = (ty_direction_bin_sum){march_thread, column, &probe->frame, .point = point};
            add_solid_angle(&s,
                            (ty_solid_angle){{(bottom + ring->top) / 2, (i + 0.5) * turn},
                                             {ring->top - bottom, turn}},
                            0);
            *bin++ = ty_direction_bin_finish(&s.sum);
            ty_arena_rewind(&march_thread->worker->scratch, mark);
        }
    }
}

double ty_sky_probe_distance(const ty_sky_probe *probe, ty_vec3 normal)
{
    double light = 0, inverse_distance = 0;
    for (const ty_direction_bin *bin = probe->bins; bin < probe->bins + TY_PROBE_BINS; bin++) {
        double own = bin->radiance[TY_TRANSPARENCY] * ty_dot(bin->direction, normal);
        if (own > 0) {
            light += own;
            inverse_distance += own / ty_direction_bin_distance(bin);
        }
    }
    return light > 0 ? light / inverse_distance : INFINITY;
}
