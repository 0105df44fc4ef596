#include "render/volumes/volumes.h"

#include "medium/density_profile.h"
#include "render/volumes/voxel_bake.h"

/* A walk that crosses a medium finds its single scattering, or the glow of air, at about this many
 * collisions. */
static const double collisions_across = 6;

/* A glow's radius, in units of the root mean square distance of its emission from its centre. */
static const double glow_radius = 1.6;

/* At the default tolerance, a walk that has been scattered needs no voxels that are thinner than
 * this optical depth. */
static const double coarse_depth = 0.4;

typedef struct builder {
    ty_arena *arena;
    ty_pool *pool;
    ty_volumes *volumes;
    ty_walk_medium *media; /* By their numbers. */
    ty_voxel_grids grids;
} builder;

/* (1 - g2) / (1 - g1), in green. Neither gives the forward peak any weight. The cosines are dense
 * towards it all the same. */
static float moment_ratio(const ty_phase *phase)
{
    const int count = 256;
    ty_float8 first = {0}, second = {0};
    for (int i = 0; i < count; i += TY_LANES) {
        ty_float8 root = ((ty_float8){0, 1, 2, 3, 4, 5, 6, 7} + (float)i + 0.5f) / (float)count;
        ty_float8 mu = 1 - 2 * root * root * root, values[3];
        ty_phase_at(phase, mu, values);
        ty_float8 part = values[1] * root * root * (1 - mu);
        first += part;
        second += part * 1.5f * (1 + mu);
    }
    return (float)ty_clamp(ty_float8_sum(second) / ty_float8_sum(first), 1.01, 2.9);
}

static ty_walk_medium walk_medium_of(const builder *b, const ty_medium *medium,
                                     ty_known_quantiles *known)
{
    ty_walk_medium own = {medium, ty_rgba_of(&medium->sigma_t), ty_rgba_of(&medium->emission),
                          ty_rgba_of(&medium->multiple), .phase.phase = medium->phase};
    own.single = medium->scatters ? ty_rgba_of(&medium->sigma_s) - own.multiple : ty_rgba_all(0);
    if (!ty_rgba_is_black(own.multiple)) {
        own.phase = ty_phase_quantiles_for(b->arena, known, &medium->phase);
        own.g = fminf(fmaxf(medium->delta.g, 0), 0.9999f);
        own.ratio = moment_ratio(&medium->phase);
    }
    return own;
}

/* `column` is about the most density that a ray can cross. */
static void set_least_rate(ty_walk_medium *own, double column, bool in_air)
{
    bool is_needed = !ty_rgba_is_black(own->single) || (in_air && !ty_rgba_is_black(own->emission));
    own->least_rate = is_needed ? (float)(collisions_across / column) : 0;
}

static bool is_air(const ty_medium *shell)
{
    const unsigned hiding =
        TY_OBJECT_NO_SHADOW | TY_OBJECT_NO_IMAGE | TY_OBJECT_NO_REFLECTION | TY_OBJECT_NO_RADIOSITY;
    return (!shell->field || shell->profile->fills) && !(shell->container->flags & hiding);
}

/* Air is thin, and so is never scaled. */
static void add_air(builder *b, const ty_atmosphere *atmosphere)
{
    ty_walk_media shells = {0};
    for (size_t i = 0; i < atmosphere->shells.count; i++) {
        ty_walk_medium *shell = &b->media[atmosphere->shells.items[i]->number];
        if (!is_air(shell->medium) ||
            shell->medium->container->physical != atmosphere->shells.items[0]->container->physical)
            continue;
        shell->g = 0;
        set_least_rate(shell, ty_range_width(atmosphere->radii), true);
        TY_PUSH(b->arena, shells) = shell;
    }
    if (shells.count == 0)
        return;
    ty_volume *own = &b->volumes->list.items[b->volumes->list.count++];
    *own =
        (ty_volume){TY_VOLUME_AIR, shells.items[0]->medium->container,
                    .air = ty_air_make(b->arena, b->pool, atmosphere, shells), atmosphere, shells};
    for (size_t i = 0; i < shells.count; i++)
        b->volumes->by_medium[shells.items[i]->medium->number] = own;
}

static ty_volume *add_volume(builder *b, ty_walk_medium *medium, const ty_voxel_grid *grid)
{
    ty_volume *own = &b->volumes->list.items[b->volumes->list.count++];
    *own = (ty_volume){grid ? TY_VOLUME_VOXELS : TY_VOLUME_UNIFORM, medium->medium->container,
                       medium, .grid = grid};
    b->volumes->by_medium[medium->medium->number] = own;
    return own;
}

/* `mass` is the integral of the density. */
static void add_glow(builder *b, const ty_walk_medium *own, ty_vec3 centre, double radius,
                     double mass)
{
    ty_glow glow = {centre, radius, mass * ty_rgba_grey(ty_rgba_abs(own->emission)), own};
    if (glow.intensity > 0 && isfinite(glow.intensity))
        TY_PUSH(b->arena, b->volumes->glows) = glow;
}

/* A container is taken to be the ellipsoid in its bounding box. */
static void add_uniform(builder *b, ty_walk_medium *own)
{
    ty_box bounds = ty_box_overlap(own->medium->container->bounds,
                                   ty_sampling_bounds(&b->volumes->media->sampling));
    ty_vec3 size = ty_box_size(bounds);
    set_least_rate(own, ty_min(size.x, ty_min(size.y, size.z)), false);
    add_volume(b, own, NULL);
    add_glow(b, own, ty_box_centre(bounds), ty_magnitude(size) / 2 * 1.1,
             size.x * size.y * size.z * TY_PI / 6);
}

/* Sums over the voxels of the last level, each weighted by its density. */
typedef struct moments {
    double mass, density;
    double square;  /* Of the distance from the box's centre. */
    ty_vec3 offset; /* From that centre. */
    double densest; /* This is no sum. */
} moments;

static moments moments_of(const ty_voxel_grid *grid, const ty_voxel_level *level)
{
    moments sum = {0};
    for (int z = 0; z < level->size[2]; z++)
        for (int x = 0; x < level->size[0]; x++)
            for (int y = 0; y < level->size[1]; y++) {
                double value = ty_voxel_at(grid, level, x, y, z);
                if (value <= 0)
                    continue;
                ty_vec3 offset = ty_step(ty_mul(ty_vec(x + 0.5, y + 0.5, z + 0.5), level->cell),
                                         ty_box_size(level->box), -0.5);
                sum.mass += value;
                sum.density += value * value;
                sum.square += value * ty_dot(offset, offset);
                sum.offset = ty_step(sum.offset, offset, value);
                sum.densest = ty_max(sum.densest, value);
            }
    return sum;
}

static void add_baked(builder *b, const ty_voxel_grid *grid)
{
    ty_walk_medium *own = &b->media[grid->medium->number];
    ty_volume *volume = add_volume(b, own, grid);
    const ty_voxel_level *level = &grid->levels.items[grid->levels.count - 1];
    moments sum = moments_of(grid, level);
    volume->mean_density = sum.mass > 0 ? (float)(sum.density / sum.mass) : 0;
    if (grid->may_coarsen) {
        double depth =
            coarse_depth * sqrt(b->volumes->media->sampling.walk_tolerance / TY_DEFAULT_TOLERANCE);
        volume->coarseness = sum.density > 0 ? (float)(depth / volume->mean_density) : 0;
    }

    ty_vec3 size = ty_box_size(level->box);
    set_least_rate(own, ty_min(size.x, ty_min(size.y, size.z)) * (sum.mass > 0 ? sum.densest : 1),
                   false);
    ty_vec3 mean = ty_scale(sum.offset, 1 / sum.mass);
    double spread = sqrt(ty_max(sum.square / sum.mass - ty_dot(mean, mean), 0));
    add_glow(b, own, ty_voxel_frame_world(&grid->frame, ty_add(ty_box_centre(level->box), mean)),
             glow_radius * spread + ty_magnitude(level->cell),
             sum.mass * level->cell.x * level->cell.y * level->cell.z);
}

/* Takes the glow to be an even ball of the media in its container. Of the light that arises in a
 * ball whose radius has a large optical depth, the part 3 / (4 depth) escapes. */
static double escaping_part(const ty_volumes *volumes, const ty_glow *glow)
{
    const ty_container *container = glow->medium->medium->container;
    double depth = 0;
    for (size_t i = 0; i < container->medium_count; i++) {
        const ty_volume *own = volumes->by_medium[container->media[i].number];
        if (own && !own->air)
            depth += ty_rgba_grey(ty_rgba_abs(own->medium->sigma_t)) *
                     (own->grid ? own->mean_density : 1) * glow->radius;
    }
    return 1 / (1 + 4 * depth / 3);
}

/* The air that the eye is in, or nearest to for its size. */
static const ty_volume *nearest_air(const ty_volumes *volumes)
{
    const ty_volume *nearest = NULL;
    double least = INFINITY;
    for (const ty_volume *own = volumes->list.items; own < TY_END(volumes->list); own++) {
        if (!own->air)
            continue;
        const ty_air_layers *layers = &own->air->layers;
        double far =
            ty_length(ty_sub(volumes->media->sampling.eye, layers->centre)) / layers->radii.high;
        nearest = far < least ? own : nearest;
        least = ty_min(least, far);
    }
    return nearest;
}

static ty_box volume_box(const void *context, size_t item)
{
    const ty_volumes *volumes = context;
    const ty_volume *own = &volumes->list.items[item];
    if (own->air)
        return own == volumes->own_air ? ty_box_nothing() : ty_box_everything();
    return own->container->bounds;
}

static void prepare_media(builder *b)
{
    ty_volumes *volumes = b->volumes;
    ty_known_quantiles known = {0};
    for (size_t i = 0; i < volumes->media->all.count; i++) {
        b->media[i] = walk_medium_of(b, volumes->media->all.items[i], &known);
        volumes->emits |= !ty_rgba_is_black(b->media[i].emission);
        if (b->media[i].phase.peak > (volumes->sharpest ? volumes->sharpest->peak : 0))
            volumes->sharpest = &b->media[i].phase;
    }
}

const ty_volumes *ty_volumes_bake(ty_arena *arena, const ty_render_scene *scene,
                                  const ty_media *media, ty_pool *pool)
{
    size_t count = media->all.count;
    ty_volumes *volumes = TY_NEW(arena, ty_volumes);
    *volumes = (ty_volumes){scene, media, .list.items = TY_NEW_ARRAY(arena, ty_volume, count),
                            .by_medium = TY_NEW_ARRAY(arena, const ty_volume *, count)};
    builder b = {arena, pool, volumes, .media = TY_NEW_ARRAY(arena, ty_walk_medium, count)};
    volumes->walk_media = b.media;
    prepare_media(&b);
    for (size_t i = 0; i < media->atmospheres.count; i++)
        add_air(&b, &media->atmospheres.items[i]);
    for (size_t i = 0; i < count; i++) {
        ty_voxel_grid grid = {.medium = media->all.items[i]};
        if (!volumes->by_medium[i] && grid.medium->field)
            TY_PUSH(arena, b.grids) = TY_CLONE(arena, &grid);
        else if (!volumes->by_medium[i])
            add_uniform(&b, &b.media[i]);
    }
    ty_voxel_grids_lay_out(arena, scene, media, b.grids);
    volumes->voxels = ty_voxel_grids_bake(arena, pool, b.grids, scene->options.prepass);
    for (size_t i = 0; i < b.grids.count; i++)
        if (b.grids.items[i]->levels.count > 0)
            add_baked(&b, b.grids.items[i]);
    for (ty_glow *glow = volumes->glows.items; glow < TY_END(volumes->glows); glow++) {
        glow->intensity *= escaping_part(volumes, glow);
        volumes->list.items[volumes->by_medium[glow->medium->medium->number] - volumes->list.items]
            .glow = glow;
    }
    volumes->own_air = nearest_air(volumes);
    volumes->bvh =
        ty_bvh_build(arena, &(ty_bvh_source){volumes->list.count, volume_box, volumes, 1});
    ty_stats_add(scene->stats,
                 (ty_stat){pool->pass, "voxels", TY_STAT_COUNT, (double)volumes->voxels});
    return volumes;
}
