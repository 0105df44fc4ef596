#include "render/walk/walk.h"

#include "render/walk/open_sky.h"
#include "render/walk/walk_loop.h"
#include "render/walk/walk_turn.h"

static ty_walk walk_from(ty_walker *walker, const ty_walk_start *start, ty_ray ray)
{
    return (ty_walk){walker,
                     start,
                     .state = ty_path_ray(ray, start->inside),
                     .weight = ty_rgba_all(1),
                     .seed = start->seed,
                     .rng = {start->seed},
                     .share = 1,
                     .deepest = 1,
                     .is_dark = true};
}

ty_walk_score ty_walk_from_medium(ty_walker *walker, const ty_walk_start *start)
{
    const ty_walk_medium *medium = start->medium;
    const ty_clear_sky *sky = walker->shared->clear_sky;
    const ty_volume *volume = walker->shared->volumes->by_medium[medium->medium->number];
    ty_walk self = walk_from(walker, start, start->ray);
    self.home = volume->kind == TY_VOLUME_VOXELS ? medium : NULL;
    self.memory = fmaxf(medium->medium->delta.g, 0);
    self.unturned = medium->medium->delta.peak_fraction > 0;
    self.rate = volume->kind == TY_VOLUME_AIR ? 0 : ty_walk_medium_rate(medium, 0);
    ty_voxel_cursor_start(&self.cursor, volume, start->ray.origin);
    self.is_relative =
        sky && volume == sky->volume && ty_open_sky_is_above(&self, start->ray.origin);
    if (self.is_relative)
        self.score.sunlit = ty_clear_sky_source(sky, &start->ray);
    ty_walk_vertex vertex = ty_walk_vertex_at(&self, medium, start->ray.origin);
    ty_chosen_light chosen = ty_choose_light(walker, &vertex, &self.rng);
    double unit[] = {start->turn[0], start->turn[1]};
    ty_walk_turn(&self, &medium->phase, ty_walk_aim(&self, medium, &chosen), unit);
    return ty_walk_finish(&self);
}

ty_first_ray ty_walk_first_ray(const ty_walker *walker, const ty_walk_start *start)
{
    const ty_walk_scene *shared = walker->shared;
    ty_vec3 point = start->ray.origin, normal = start->ray.direction, direction;
    ty_rng rng = ty_rng_seed(start->seed);
    ty_aim aim = {0};
    ty_aim_at_glow(&aim, shared->volumes, point, ty_rng_unit(&rng));
    if (shared->scene->light_count > 0) {
        const ty_light *light =
            &shared->scene
                 ->lights[(size_t)(ty_rng_unit(&rng) * (double)shared->scene->light_count)];
        ty_vec3 towards = ty_light_sample_at(light, point).direction;
        ty_aim_at_light(&aim, towards,
                        ty_dot(towards, normal) > 0 ? shared->volumes->sharpest : NULL);
    }
    double unit[] = {start->turn[0], start->turn[1]};
    if (!ty_aim_sample(&aim, unit, &direction))
        direction = ty_direction_about(normal, sqrt(1 - unit[0]), unit[1]);
    float natural = 4 * (float)ty_max(ty_dot(direction, normal), 0);
    return (ty_first_ray){{point, direction},
                          natural > 0 ? natural / ty_aim_pdf(&aim, direction, natural) : 0};
}

ty_walk_score ty_walk_from_surface(ty_walker *walker, const ty_walk_start *start, const ty_ray *ray)
{
    ty_walk self = walk_from(walker, start, *ray);
    self.media_only = true;
    self.memory = 1;
    return ty_walk_finish(&self);
}
