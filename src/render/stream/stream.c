#include "render/stream/stream.h"

static int32_t flags_of(const ty_stream_scene *shared, const ty_media_light *own)
{
    bool is_attenuated = own->points->attenuated;
    bool is_filtered =
        own->light->projector || (is_attenuated && shared->scene->graph->fogs.count > 0);
    return (own->has_occluders ? TY_LIGHT_IS_DIMMED : 0) |
           (is_attenuated ? TY_LIGHT_IS_ATTENUATED : 0) | (is_filtered ? TY_LIGHT_IS_FILTERED : 0) |
           (ty_clear_sky_has_sun(shared->clear_sky, own->light) ? TY_LIGHT_IS_SUN : 0) |
           (own->light->is_area ? TY_LIGHT_IS_AREA : 0) |
           (own->light->fades && !own->light->directional ? TY_LIGHT_IS_LAMP : 0);
}

static bool is_plain(const ty_light *light)
{
    const ty_light_source *source = &light->source;
    bool has_cone = source->kind == TY_LIGHT_SPOT || source->kind == TY_LIGHT_CYLINDER;
    return source->kind != TY_LIGHT_SHADOWLESS && !(light->is_area && source->area.illumination) &&
           (!has_cone || (source->kind == TY_LIGHT_SPOT && source->falloff <= source->radius));
}

const ty_stream_scene *ty_stream_scene_prepare(ty_arena *arena, const ty_render_scene *scene,
                                               const ty_media *media, const ty_media_light *lights,
                                               ty_pool *pool)
{
    const double largest = 1e18; /* Its square is still a float. */
    int32_t *flags = TY_NEW_ARRAY(arena, int32_t, scene->light_count + 1);
    ty_stream_scene shared = {scene,
                              ty_volumes_bake(arena, scene, media, pool),
                              lights,
                              flags,
                              .occluders = ty_occluders_of(arena, scene->world),
                              (float)ty_min(media->sampling.max_distance, largest)};
    shared.clear_sky = ty_clear_sky_solve(arena, shared.volumes, lights, pool);
    shared.has_plain_lights = scene->options.quality >= TY_QUALITY_FULL;
    for (size_t i = 0; i < scene->light_count; i++) {
        flags[i] = flags_of(&shared, &lights[i]);
        shared.has_plain_lights &= is_plain(&scene->lights[i]);
    }
    return TY_CLONE(arena, &shared);
}

ty_stream *ty_stream_create(ty_arena *arena, const ty_stream_scene *shared)
{
    ty_stream *stream = TY_NEW(arena, ty_stream);
    stream->shared = shared;
    stream->tracer = ty_tracer_create(arena, shared->scene);
    return stream;
}
