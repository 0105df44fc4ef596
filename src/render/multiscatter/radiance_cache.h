/* The radiance cache: all the light that reaches media and surfaces by way of multiply scattering
 * media. multiscatter.h fills it before the picture is begun.
 *
 * The light is split into parts. Each is a noise-free model, which has the fine detail, times a
 * ratio that walks have measured:
 *
 *     medium        forward             diffuse                  ambient
 *     voxels        ty_forward_model()  diffuse_grid.h           1
 *     clear sky     none                its solution             1
 *     any other     none                none                     1
 *
 * A long walk in voxels is counted as if it had ended in the diffuse grid. What it found beyond
 * that is noisy, so it has a ratio of its own, TY_DEEP, whose excess over 1 is added to the diffuse
 * one.
 *
 * On surfaces the model is environment.h plus glow_light.h, with a ratio for each of six directions
 * of the normal. */
#ifndef TY_RENDER_MULTISCATTER_RADIANCE_CACHE_H
#define TY_RENDER_MULTISCATTER_RADIANCE_CACHE_H

#include "render/multiscatter/diffuse_grid.h"
#include "render/multiscatter/environment.h"
#include "render/multiscatter/ratio_field.h"
#include "render/surface/pixel_block.h"

typedef enum ty_receiver {
    TY_RECEIVER_VOXELS,
    TY_RECEIVER_CLEAR_SKY,
    TY_RECEIVER_PLAIN,
    TY_RECEIVER_SURFACE,
    TY_RECEIVERS
} ty_receiver;

enum { TY_NORMALS = 6, TY_DEEP = TY_PARTS };

/* The ratios of one kind of receiver: by part for media, and by normal for surfaces. */
typedef struct ty_ratio_group {
    ty_depth_knots knots;
    ty_ratio_field fields[TY_NORMALS];
} ty_ratio_group;

/* What is seen directly or through clear surfaces has one group for each receiver, and what is seen
 * in reflections another. */
enum { TY_RATIO_GROUPS = 2 * TY_RECEIVERS, TY_RATIO_FIELDS = TY_RATIO_GROUPS * TY_NORMALS };

static inline int ty_ratio_group_number(ty_receiver receiver, bool is_reflected)
{
    return (int)receiver + (is_reflected ? TY_RECEIVERS : 0);
}

typedef struct ty_radiance_cache ty_radiance_cache;

/* The cache as the marcher reads it for one volume. */
typedef struct ty_volume_source {
    ty_radiance_source source; /* First, so that a pointer to it is one to this. */
    const ty_radiance_cache *cache;
    ty_receiver receiver;
    const ty_diffuse_grid *diffuse; /* Only for voxels. */
} ty_volume_source;

struct ty_radiance_cache {
    ty_walk_scene walk_scene;
    ty_walker **walkers; /* By worker; see ty_walker_of(). */
    const ty_ratio_kernels *kernels;
    const struct ty_radiance_cache_kernels *readers;
    int width, height;          /* In cells. */
    double per_column, per_row; /* Cells in a pixel. */
    float noise_weight;         /* As in its fields. It is allowed that many times the walks. */
    ty_ratio_group groups[TY_RATIO_GROUPS];
    ty_environment environment;
    ty_rgba deep_gain;         /* What long walks find, over what the diffuse grid expects. */
    ty_volume_source *sources; /* In the order of the volumes. */
};

/* The fields of all groups are numbered in turn. */
static inline ty_ratio_field *ty_ratio_field_of(ty_radiance_cache *cache, int number)
{
    return &cache->groups[number / TY_NORMALS].fields[number % TY_NORMALS];
}

static inline const ty_volume_source *ty_volume_source_of(const ty_radiance_cache *cache,
                                                          const ty_medium *medium)
{
    const ty_volumes *volumes = cache->walk_scene.streams->volumes;
    return &cache->sources[volumes->by_medium[medium->number] - volumes->list.items];
}

/* How much of a unit normal belongs to one of the six directions. */
static inline float ty_normal_share(ty_vec3 normal, int direction)
{
    double part = ty_max(direction % 2 ? -normal.at[direction / 2] : normal.at[direction / 2], 0);
    return (float)(part * part);
}

/* The means of reading it, which are built for each instruction set. */
typedef struct ty_radiance_cache_kernels {
    ty_volume_source (*source_for)(const ty_radiance_cache *cache, const ty_volume *volume);
    /* The ratio for the surface that ends a segment. */
    ty_rgba (*surface_ratio)(const ty_radiance_cache *cache, const ty_segment *segment,
                             ty_vec3 normal);
    /* Adds that ratio times a model, for some pixels of a block. */
    void (*add_to_block)(const ty_radiance_cache *cache, const ty_pixel_block *block,
                         ty_block_mask pixels, const ty_block_colors *model, ty_block_colors *sums);
} ty_radiance_cache_kernels;

TY_DECLARE_KERNELS(ty_radiance_cache_kernels, ty_radiance_cache_kernels);

#endif
