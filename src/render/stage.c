#include "render/stage.h"

#include "render/sky.h"
#include "render/surface.h"

/* Exposure scales the sources of light and not the picture, so that every estimate of error and of
 * contrast is made on the values that are shown. */
static const ty_scene *exposed(ty_arena *arena, const ty_scene *given)
{
    if (given->settings.exposure == 0)
        return given;
    ty_scene *scene = TY_CLONE(arena, given);
    ty_settings *settings = &scene->settings;
    ty_transfer curve = settings->working_gamma;
    double gamma = curve.kind == TY_TRANSFER_POWER  ? curve.gamma
                   : curve.kind == TY_TRANSFER_SRGB ? 2.2
                                                    : 1;
    float gain = settings->gain = (float)exp2(settings->exposure / gamma);
    settings->ambient_light = ty_rgb_scale(settings->ambient_light, gain);
    scene->sky_sphere.emission = ty_rgb_scale(scene->sky_sphere.emission, gain);
    scene->background.rgb = ty_rgb_scale(scene->background.rgb, gain);
    scene->lights.items = TY_NEW_ARRAY(arena, ty_light, scene->lights.count);
    for (size_t i = 0; i < scene->lights.count; i++) {
        scene->lights.items[i] = given->lights.items[i];
        scene->lights.items[i].color = ty_rgb_scale(given->lights.items[i].color, gain);
    }
    return scene;
}

/* Leaves out what a lower quality does not show of the scene as a whole. */
static const ty_scene *simplified(ty_arena *arena, const ty_scene *given, int quality)
{
    if (quality >= TY_QUALITY_FULL)
        return given;
    ty_scene *scene = TY_CLONE(arena, given);
    scene->settings.radiosity.on = scene->settings.photons.on = scene->settings.subsurface = false;
    scene->media.count = scene->fogs.count = scene->hazes.count = scene->rainbows.count = 0;
    if (quality < TY_QUALITY_PATTERNS)
        scene->settings.max_trace_level = 1;
    if (quality < TY_QUALITY_LIGHTS)
        scene->lights.count = 0;
    scene->lights.items =
        ty_arena_copy(arena, given->lights.items, scene->lights.count, sizeof(ty_light));
    for (size_t i = 0; i < scene->lights.count && quality < TY_QUALITY_AREA_LIGHTS; i++)
        scene->lights.items[i].area = (ty_light_area){0};
    return scene;
}

static const ty_scene *without_ambient(ty_arena *arena, const ty_scene *given)
{
    if (!given->settings.radiosity.on || given->settings.legacy_ambient)
        return given;
    ty_scene *scene = TY_CLONE(arena, given);
    scene->settings.ambient_light = ty_rgb_all(0);
    return scene;
}

static void prepare_lamps(ty_arena *arena, ty_stage *stage)
{
    size_t count = stage->scene->lights.count;
    ty_lamp *lamps = TY_NEW_ARRAY(arena, ty_lamp, count);
    for (size_t i = 0; i < count; i++)
        lamps[i] = ty_lamp_prepare(arena, &stage->scene->lights.items[i]);
    stage->lamps = lamps;
    stage->lamp_count = count;
}

static void prepare_light_sets(ty_arena *arena, ty_stage *stage)
{
    typedef TY_LIST(uint32_t) members;
    size_t count = stage->scene->light_groups.count;
    members *groups = TY_NEW_ARRAY(arena, members, count);
    for (uint32_t i = 0; i < stage->lamp_count; i++)
        TY_PUSH(arena, groups[stage->lamps[i].light.group]) = i;

    ty_light_set *sets = TY_NEW_ARRAY(arena, ty_light_set, count);
    for (size_t i = 0; i < count; i++) {
        const ty_light_group *group = &stage->scene->light_groups.items[i];
        for (size_t k = 0; i > 0 && group->global_lights && k < sets[0].count; k++)
            TY_PUSH(arena, groups[i]) = sets[0].lamps[k];
        sets[i] = (ty_light_set){groups[i].items, groups[i].count};
    }
    stage->light_sets = sets;
    stage->light_set_count = count;
}

ty_stage *ty_stage_prepare(ty_arena *arena, const ty_scene *scene, const ty_render_options *options,
                           ty_stats *stats)
{
    ty_field_settings fields = {.noise_generator = scene->settings.noise_generator,
                                .number_of_waves = scene->settings.number_of_waves,
                                .simd = options->simd};
    ty_stage *stage = TY_NEW(arena, ty_stage);
    stage->scene = scene =
        exposed(arena, without_ambient(arena, simplified(arena, scene, options->quality)));
    stage->options = *options;
    stage->stats = stats;
    stage->compiler = ty_compiler_create(arena, fields);
    stage->view =
        ty_view_prepare(arena, stage->compiler, &scene->camera, options->width, options->height);
    stage->sky = ty_sky_prepare(arena, stage);
    prepare_lamps(arena, stage);
    prepare_light_sets(arena, stage);
    ty_surfaces_prepare(arena, stage);
    stage->sky_glare = fmaxf(ty_sky_glare(scene), 1);
    stage->glare = fmaxf(stage->glare, stage->sky_glare);
    return stage;
}
