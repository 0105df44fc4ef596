#include "render/walk/collision.h"

#include "render/sampling/sampling.h"
#include "render/walk/diffusion.h"
#include "render/walk/emission.h"
#include "render/walk/turn.h"

/* Light that is less than this part of what an isotropic medium would scatter plays Russian
 * roulette for its shadow ray. Beside a forward peak, that adds little noise. */
static const float faint_light = 0.8f;

/* What the media at eight collisions do to the walks' weights. */
typedef struct outcomes {
    ty_vec8 passed;    /* What goes straight on. */
    ty_float8 turning; /* The norm of all that is scattered, and goes on. */
    /* One of the media is chosen. Its parts are over its probability in the end. */
    ty_int32x8 medium;
    ty_vec8 turned, lit; /* What it scatters and lets go on; all that it scatters of the lights. */
    ty_float8 norm, total; /* Of its `lit`, and of those of all. */
} outcomes;

/* `weight` is the walks', times the medium's density over the rate of collisions. */
TY_INLINE void add_medium(const ty_walk_packet *walks, const ty_walk_medium *medium, ty_vec8 weight,
                          ty_int32x8 lanes, outcomes *sum)
{
    ty_int32x8 gives_light = lanes & ty_walks_lit_by(walks, medium);

    ty_vec8 multiple = ty_vec8_mul(weight, ty_vec8_color(medium->multiple));
    ty_vec8 unturned = ty_vec8_scale(multiple, ty_walk_medium_unturned(medium, walks->width));
    ty_vec8 turned = ty_vec8_sub(multiple, unturned);
    ty_vec8 lit = ty_vec8_add(
        turned, ty_vec8_keep(gives_light, ty_vec8_mul(weight, ty_vec8_color(medium->single))));
    sum->passed = ty_vec8_sub(ty_vec8_add(sum->passed, unturned),
                              ty_vec8_mul(weight, ty_vec8_color(medium->sigma_t)));
    sum->turning += ty_vec8_norm(turned);

    ty_float8 norm = ty_vec8_norm(lit);
    ty_int32x8 is_chosen = sum->total == 0;
    sum->total += norm;
    if (ty_mask_bits(lanes & ~is_chosen))
        is_chosen |=
            ty_walks_random(walks, TY_DRAW_VOLUMES + 2 * medium->medium->number + 1) * sum->total <
            norm;
    sum->medium =
        ty_int32x8_pick(is_chosen, ty_int32x8_all((int32_t)medium->medium->number), sum->medium);
    sum->turned = ty_vec8_pick(is_chosen, turned, sum->turned);
    sum->lit = ty_vec8_pick(is_chosen, lit, sum->lit);
    sum->norm = ty_float8_pick(is_chosen, norm, sum->norm);
}

TY_INLINE outcomes find_outcomes(const ty_wavefront *front, size_t packet, const ty_volume *volume,
                                 unsigned lanes)
{
    const ty_walk_packet *walks = &front->walks[packet];
    ty_vec8 weight = ty_vec8_scale(walks->weight, 1 / ty_volume_rate(volume, walks->width));
    outcomes sum = {.passed = walks->weight};
    if (!volume->air && volume->medium->medium->channels == 1) {
        add_medium(walks, volume->medium, weight, ty_mask_of(lanes), &sum);
        return sum;
    }
    for (size_t i = 0; i < ty_volume_constituent_count(volume); i++) {
        ty_vec8 densities = {0};
        TY_EACH_LANE (lane, lanes)
            ty_vec8_set_color(
                &densities, lane,
                ty_volume_constituent(volume, front->flights[packet].cell[lane], i).density);
        const ty_walk_medium *medium = volume->air ? volume->shells.items[i] : volume->medium;
        if (volume->air && !ty_rgba_is_black(medium->emission))
            ty_emission_add(front, walks, medium, ty_vec8_mul(weight, densities),
                            ty_mask_of(lanes));
        add_medium(walks, medium, ty_vec8_mul(weight, densities), ty_mask_of(lanes), &sum);
    }
    sum.turned = ty_vec8_scale(sum.turned, sum.total / sum.norm);
    sum.lit = ty_vec8_scale(sum.lit, sum.total / sum.norm);
    return sum;
}

/* Chooses between scattering and a null collision by their weights, and leaves absorption to the
 * weight (Kutz, Habel, Li and Novak 2017). Returns the lanes that scatter. */
TY_INLINE ty_int32x8 choose_outcomes(ty_walk_packet *walks, const outcomes *own, ty_int32x8 lanes)
{
    ty_float8 passing = ty_vec8_norm(own->passed), total = own->turning + passing,
              before = ty_vec8_peak(walks->weight);
    ty_int32x8 scatters = ty_walks_random(walks, TY_DRAW_OUTCOME) * total < own->turning;
    ty_float8 gain =
        ty_float8_keep(total > 0, total / ty_float8_pick(scatters, own->turning, passing));
    walks->weight =
        ty_vec8_pick(lanes, ty_vec8_scale(ty_vec8_pick(scatters, own->turned, own->passed), gain),
                     walks->weight);
    ty_walks_roulette(walks, lanes & ~scatters,
                      TY_LEAST_WALK_WEIGHT / 2 * ty_float8_min(before, ty_float8_all(1)));
    return lanes & scatters;
}

/* A lobe may be as wide as the blur that the walk has gathered already, times the scene's
 * `scaling`. */
TY_INLINE ty_float8 next_width(const ty_walk_scene *shared, ty_float8 memory)
{
    ty_float8 blur = shared->scaling * (1 - memory);
    return ty_float8_pick(blur < shared->widest * memory, blur / memory,
                          ty_float8_all(shared->widest));
}

/* One medium's collisions in a packet, and the state that walks have once it has scattered them. */
typedef struct scattering {
    size_t packet;
    const ty_volume *volume;
    const ty_walk_medium *medium;
    ty_vertices vertices;
    ty_chosen_lights chosen;
    ty_int32x8 is_scaled;
    ty_float8 g, memory, forward, width;
} scattering;

/* Air is never scaled, but once a walk is blurred it samples the lights with a wider peak. */
TY_INLINE void choose_lobes(scattering *own, const ty_walk_scene *shared,
                            const ty_walk_packet *walks)
{
    const ty_walk_medium *medium = own->medium;
    float g = medium->medium->delta.g;
    ty_float8 width = ty_walk_medium_width(medium, walks->width);
    ty_int32x8 is_wide = own->is_scaled = width > 1 - medium->g;
    own->g = ty_float8_pick(own->is_scaled, 1 - width, ty_float8_all(g));
    if (medium->g == 0) {
        is_wide = g > 1 - walks->width / 4;
        width = ty_float8_min(walks->width / 4, ty_float8_all(ty_wide_lobe_widest(medium->ratio)));
    }
    own->vertices.lobe = ty_wide_lobe_of(width, medium->ratio);
    own->vertices.lobe.cone = ty_float8_keep(is_wide, own->vertices.lobe.cone);
    own->memory = walks->memory * ty_float8_max(own->g, ty_float8_all(0));
    own->forward =
        walks->forward *
        ty_float8_exp(walks->decay * ty_float8_log(ty_float8_max(own->g, ty_float8_all(1e-6f))));
    own->width = next_width(shared, own->memory);
}

/* A lamp's light has no bound near it. So within a ball that is small beside the way that the walk
 * has come, it is replaced by a sample of its mean over the ball, which keeps its energy. */
static ty_rgba softened(const ty_wavefront *front, const scattering *own, unsigned lane,
                        ty_rgba sigma_t)
{
    const ty_walk_packet *walks = &front->walks[own->packet];
    const ty_light *lamp = &front->scene->scene->lights[own->chosen.light[lane]];
    double way =
        ty_length(ty_sub(lamp->source.position, front->starts[walks->number[lane]].ray.origin));
    double radius = front->walker->shared.scaling * ty_min(way, 4 / ty_rgba_peak(sigma_t));
    ty_light_sample to_light = {ty_vec8_vector_at(&own->chosen.direction, lane),
                                own->chosen.distance[lane]};
    if (to_light.distance >= radius || radius < 2 * lamp->source.fade_distance)
        return ty_rgba_all(1);
    ty_rng rng = ty_walk_rng(walks, lane);
    ty_vec3 point = ty_nodes_get(&own->vertices.rays->origin, (int)lane);
    double part = ty_rng_unit(&rng), strength = ty_light_strength(lamp, point, &to_light);
    double change =
        3 * part * part *
        ty_light_strength(lamp, point, &(ty_light_sample){to_light.direction, part * radius}) /
        strength;
    return ty_beer_transmittance(sigma_t * (float)(part * radius - to_light.distance)) *
           (float)(strength > 0 ? change : 1);
}

static void soften_lamps(const ty_wavefront *front, const scattering *own, unsigned lanes,
                         ty_vec8 *light)
{
    const ty_voxel_grid *grid = own->volume->grid;
    ty_vec8 sigma_t = ty_walk_medium_sigma_t(own->medium, own->width);
    TY_EACH_LANE (lane, lanes) {
        float density = grid ? ty_voxel_value(grid->voxels[front->flights[own->packet].cell[lane]])
                        : own->volume->air ? 0.f
                                           : 1.f;
        ty_vec8_set_color(
            light, lane,
            ty_vec8_color_at(light, lane) *
                softened(front, own, lane, ty_vec8_color_at(&sigma_t, lane) * density));
    }
}

/* Returns the lanes that keep their light. */
TY_INLINE ty_int32x8 spare_faint_light(const ty_walk_packet *walks, const scattering *own,
                                       ty_vec8 *light)
{
    const ty_medium *medium = own->medium->medium;
    ty_float8 norm = ty_vec8_norm(*light),
              least = ty_vec8_norm(own->chosen.color) * walks->share *
                      (faint_light * medium->light_gain * medium->delta.phase_mean);
    *light = ty_vec8_scale(*light, ty_float8_max(least / norm, ty_float8_all(1)));
    return ty_walks_random(walks, TY_DRAW_FAINT_LIGHT) * least < norm;
}

TY_INLINE void sample_lights(ty_wavefront *front, scattering *own, ty_vec8 weight)
{
    const ty_walk_packet *walks = &front->walks[own->packet];
    ty_lights_choose(front->scene, &own->vertices, ty_walks_random(walks, TY_DRAW_LIGHT),
                     front->light_weights, &own->chosen);
    ty_vec8 light = ty_vec8_mul(ty_vec8_scale(weight, walks->share),
                                ty_unshadowed_source(&own->vertices, &own->chosen));
    ty_int32x8 lanes = ty_mask_of(own->vertices.lanes) & (ty_vec8_norm(light) > 0);
    unsigned lamps =
        ty_mask_bits(lanes & ty_lights_have(front->scene, own->chosen.light, TY_LIGHT_IS_LAMP));
    if (lamps != 0)
        soften_lamps(front, own, lamps, &light);
    lanes &= spare_faint_light(walks, own, &light);

    ty_shadow_packet *shadow = &front->shadows[own->packet];
    ty_pending_light *pending = &front->pending[own->packet];
    ty_int32x8 at_home = walks->home == (int32_t)own->medium->medium->number;
    ty_int32x8 elsewhere =
        TY_SCORE_OTHER + ty_lights_have(front->scene, own->chosen.light, TY_LIGHT_IS_SUN);
    ty_shadow_rays_aim(&front->shadow_rays[own->packet], shadow, &own->chosen, lanes);
    shadow->width = ty_float8_pick(lanes, own->width, shadow->width);
    pending->light = ty_vec8_pick(lanes, light, pending->light);
    pending->forward = ty_float8_pick(lanes & at_home, own->forward, pending->forward);
    pending->part = ty_int32x8_pick(
        lanes, ty_int32x8_pick(at_home, ty_walks_home_part(walks), elsewhere), pending->part);
}

static void note_deep_points(const ty_wavefront *front, const ty_ray_packet *rays,
                             ty_walk_packet *walks, ty_int32x8 lanes)
{
    walks->flags |= lanes & TY_WALK_DEEP;
    TY_EACH_LANE (lane, ty_mask_bits(lanes)) {
        ty_walk_score *score = &front->scores[walks->number[lane]];
        score->deep.point = ty_nodes_get(&rays->origin, (int)lane);
        score->deep.weight = ty_vec8_color_at(&walks->weight, lane) * walks->share[lane];
    }
}

TY_INLINE void go_on(ty_wavefront *front, const scattering *own, ty_int32x8 lanes)
{
    ty_ray_packet *rays = &front->rays[own->packet];
    ty_walk_packet *walks = &front->walks[own->packet];
    walks->memory = ty_float8_pick(lanes, own->memory, walks->memory);
    walks->forward = ty_float8_pick(lanes, own->forward, walks->forward);
    walks->width = ty_float8_pick(lanes, own->width, walks->width);
    walks->flags &= ~(lanes & TY_WALK_MEDIA_ONLY);
    ty_int32x8 is_deep = lanes & (own->memory < TY_DEEP_MEMORY);
    note_deep_points(front, rays, walks,
                     is_deep & (walks->home == (int32_t)own->medium->medium->number) &
                         ~ty_walks_have(walks, TY_WALK_DEEP));
    if (own->volume->obstacles)
        TY_EACH_LANE (lane, ty_mask_bits(is_deep))
            lanes[lane] =
                ty_walk_diffuse(front, own->packet, lane, own->volume, own->g[lane]) ? 0 : -1;
    ty_turning turning = {
        own->medium,
        lanes,
        own->is_scaled,
        own->vertices.lobe,
        &own->chosen,
        {ty_walks_random(walks, TY_DRAW_TURN), ty_walks_random(walks, TY_DRAW_AZIMUTH)}};
    ty_walks_turn(front->scene->volumes, &turning, rays, walks);
}

void ty_walks_collide(ty_wavefront *front, size_t packet, const ty_volume *volume, unsigned lanes)
{
    ty_walk_packet *walks = &front->walks[packet];
    outcomes found = find_outcomes(front, packet, volume, lanes);
    ty_int32x8 scatters = choose_outcomes(walks, &found, ty_mask_of(lanes));
    TY_EACH_KEY (media, found.medium, lanes & ty_mask_bits(found.total > 0))
        TY_EACH_KEY (groups, walks->surface_group, media.lanes) {
            scattering own;
            own.packet = packet;
            own.volume = volume;
            own.medium = &front->scene->volumes->walk_media[media.key];
            own.vertices = (ty_vertices){&front->rays[packet], own.medium->medium,
                                         (unsigned)groups.key, .lanes = groups.lanes};
            choose_lobes(&own, &front->walker->shared, walks);
            sample_lights(front, &own, found.lit);
            if (ty_mask_bits(scatters) & groups.lanes)
                go_on(front, &own, scatters & ty_mask_of(groups.lanes));
        }
}
