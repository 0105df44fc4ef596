#include "render/march/screen_cache.h"

#include <string.h>

#include "render/march/block_interpolation.h"
#include "render/surface/ray_state.h"

/* Only this many ray paths and lights get a node buffer. */
enum { MAX_PATHS = 16, MAX_LIGHTS = 64 };

/* How far a ray may differ from the one that the nodes interpolate, as a fraction of how much the
 * nodes' rays differ from each other. */
static const double max_ray_deviation = 0.1;

/* A segment of this weight or less is one of many samples in its pixel. */
static const float subsample_weight = 0.2f;

/* The mean of 2 by 2 rays through a pixel. It is set only if all of them reach the sky. */
typedef struct supersampled_pixel {
    double x, y; /* Of the pixel's centre. */
    bool all_sky;
    ty_segment_radiance mean;
} supersampled_pixel;

struct ty_screen_cache {
    ty_arena *arena;
    const ty_marcher *marcher;
    const ty_screen_plan *plan;
    ty_screen_source source;
    double per_pixel; /* Finest nodes per pixel. */
    ty_node_buffer *integrals[MAX_PATHS], *lights[MAX_LIGHTS];
    ty_node_buffer *surfaces; /* Only the camera's segments, shared by the lights' buffers. */
    ty_segment last;
    supersampled_pixel supersampled;
};

ty_screen_cache *ty_screen_cache_create(ty_arena *arena, const ty_marcher *marcher,
                                        ty_screen_source source)
{
    ty_screen_cache cache = {arena, marcher, marcher->plan, source,
                             .per_pixel = 1.0 / marcher->spacing};
    return TY_CLONE(arena, &cache);
}

static ty_node_filler fill_integral, fill_light;

static ty_node_buffer *buffer_for(ty_screen_cache *cache, ty_node_buffer **slot,
                                  ty_node_filler *fill, size_t number)
{
    if (!*slot) {
        ty_node_buffer *buffer = *slot = TY_NEW(cache->arena, ty_node_buffer);
        buffer->nodes = ty_arena_reserve(cache->arena, TY_NODE_SLOTS, sizeof(ty_screen_node));
        buffer->fill = fill;
        buffer->context = cache;
        buffer->number = number;
        buffer->drops_fine_detail =
            cache->per_pixel < 1 && (fill == fill_integral || cache->plan->has_aggregate);
        buffer->marcher = cache->marcher;
        bool is_seen_directly = fill == fill_integral ? number == 1 : fill == fill_light;
        if (is_seen_directly && !cache->marcher->uses_froxels)
            buffer->widest_gap = (1 << cache->plan->coarsest_high_frequency) / 2;
        else if (fill != fill_light)
            buffer->rays = ty_arena_reserve(cache->arena, TY_NODE_SLOTS, sizeof(ty_node_ray));
    }
    return *slot;
}

static uint32_t kind_of(const ty_segment *segment)
{
    return TY_GLOBALLY_LIT + segment->lights;
}

static void set_values(ty_screen_node *node, ty_segment_radiance integral, double length)
{
    ty_rgba halves[] = {ty_rgba_of(&integral.radiance), ty_rgba_of(&integral.transmittance)};
    halves[1][TY_INVERSE_LENGTH_LANE - TY_TRANSMITTANCE_LANE] = (float)(1 / length);
    memcpy(&node->values, halves, sizeof halves);
}

/* Returns false if the sample has no segment on the buffer's ray path. */
static bool find_segment(const ty_node_buffer *buffer, double x, double y, ty_segment *found)
{
    const ty_screen_source *source = &((const ty_screen_cache *)buffer->context)->source;
    size_t wanted = buffer->number == 1 ? 1 : TY_PATH_LIMIT; /* The camera's ray comes first. */
    ty_segment segments[TY_PATH_LIMIT];
    size_t count = source->segments(source->context, x, y, segments, wanted);
    for (size_t i = 0; i < count; i++)
        if (segments[i].path == buffer->number) {
            *found = segments[i];
            return true;
        }
    return false;
}

/* The same for a node, which is given the segment's kind. */
static bool trace_node(const ty_node_buffer *buffer, ty_screen_node *node, int x, int y,
                       ty_segment *found)
{
    if (!find_segment(buffer, ty_node_buffer_place(buffer, x), ty_node_buffer_place(buffer, y),
                      found))
        return false;
    node->kind = kind_of(found);
    if (buffer->rays)
        buffer->rays[node - buffer->nodes] = (ty_node_ray){found->ray, found->length};
    return true;
}

static void fill_integral(const ty_node_buffer *buffer, ty_screen_node *node, int x, int y)
{
    const ty_screen_cache *cache = buffer->context;
    ty_segment segment;
    if (!trace_node(buffer, node, x, y, &segment))
        return;
    ty_march_result found = cache->source.node(cache->source.context, &segment);
    set_values(node, found.integral, segment.length);
    node->lengths = found.lengths;
    node->length_margin = isinf(segment.length)
                              ? -INFINITY
                              : (float)ty_min(segment.length - found.lengths.low,
                                              found.lengths.high - segment.length);
    node->beam_sides = ty_screen_plan_beam_sides(cache->plan, &segment.ray);
    node->high_frequency = found.high_frequency;
}

static void fill_surface(const ty_node_buffer *buffer, ty_screen_node *node, int x, int y)
{
    ty_segment segment;
    trace_node(buffer, node, x, y, &segment);
}

/* Foreshortening can make a shadow arbitrarily thin. So if anything but the air around the eye
 * casts one, every node counts as high-frequency. */
static void fill_light(const ty_node_buffer *buffer, ty_screen_node *node, int x, int y)
{
    ty_screen_cache *cache = buffer->context;
    ty_node_buffer *surfaces = buffer_for(cache, &cache->surfaces, fill_surface, 1);
    uint32_t kind = ty_node_buffer_node(surfaces, x, y)->kind;
    const ty_node_ray *seen = ty_node_buffer_ray(surfaces, x, y);
    if (kind == 0 || isinf(seen->length))
        return;
    node->kind = kind;
    ty_vec3 point = ty_ray_at(&seen->ray, seen->length);
    ty_rgb found = cache->source.transmittance(cache->source.context, buffer->number, point);
    set_values(node, (ty_segment_radiance){.transmittance = found}, seen->length);
    node->length_margin = (float)ty_camera_pixel_size(&buffer->marcher->scene->camera, point);
    node->high_frequency = !cache->plan->has_smooth_shadows;
}

static bool is_near_interpolated(ty_vec3 own, const ty_vec3 corners[3], double across, double down)
{
    ty_vec3 right = ty_sub(corners[1], corners[0]), below = ty_sub(corners[2], corners[0]);
    ty_vec3 expected = ty_step(ty_step(corners[0], right, across), below, down);
    return ty_magnitude(ty_sub(own, expected)) <=
           max_ray_deviation * (ty_magnitude(right) + ty_magnitude(below)) +
               1e-12 * ty_magnitude(own);
}

static bool ray_matches(ty_node_buffer *buffer, const ty_bilinear_patch *patch, const ty_ray *ray,
                        double across, double down)
{
    int step = 1 << patch->level;
    const ty_ray *a = &ty_node_buffer_ray(buffer, patch->x, patch->y)->ray,
                 *b = &ty_node_buffer_ray(buffer, patch->x + step, patch->y)->ray,
                 *c = &ty_node_buffer_ray(buffer, patch->x, patch->y + step)->ray;
    across /= step;
    down /= step;
    return is_near_interpolated(ray->direction,
                                (ty_vec3[]){a->direction, b->direction, c->direction}, across,
                                down) &&
           is_near_interpolated(ray->origin, (ty_vec3[]){a->origin, b->origin, c->origin}, across,
                                down);
}

/* The length matches if it makes no difference, or if it is what the nodes predict: on a plane,
 * inverse length is nearly linear in screen space. */
static bool length_matches(const ty_bilinear_patch *patch, double length, float inverse_length)
{
    return (length >= patch->lengths.low && length <= patch->lengths.high) ||
           fabs(length * inverse_length - 1) <= patch->length_margin * inverse_length;
}

/* Whether a node holds for the segment of its own pixel, whose length may have been rounded. */
static bool node_matches(const ty_screen_node *node, uint32_t kind, double length)
{
    const double rounding = 1e-4;
    float inverse = node->values[TY_INVERSE_LENGTH_LANE];
    return node->kind == kind &&
           ((!node->is_interpolated && isinf(length) && inverse == 0) ||
            (length >= node->lengths.low && length <= node->lengths.high) ||
            fabs(length * inverse - 1) <= ty_max(node->length_margin * inverse, rounding));
}

static double to_node_coordinate(const ty_node_buffer *buffer, double place)
{
    const ty_screen_cache *cache = buffer->context;
    return (place - 0.5) * cache->per_pixel + TY_NODE_BUFFER_SIZE;
}

static bool is_sky_subsample(const ty_segment *segment)
{
    return segment->weight <= subsample_weight && segment->path == 1 && isinf(segment->length);
}

/* Tries the levels from `coarsest` down. With a node at every pixel, level 0 is skipped for samples
 * at pixel centres, which it cannot help, and for sky subsamples, where 2 by 2 supersampling is
 * cheaper. */
TY_INLINE bool interpolate(ty_node_buffer *buffer, const ty_segment *segment, int coarsest,
                           ty_segment_radiance *integral)
{
    double x = to_node_coordinate(buffer, segment->x), y = to_node_coordinate(buffer, segment->y);
    int column = (int)x, row = (int)y;
    bool centred = x == column && y == row && buffer->marcher->spacing == 1;
    int finest = (centred || is_sky_subsample(segment)) && buffer->marcher->spacing == 1;
    for (int level = coarsest; level >= finest; level--) {
        const ty_bilinear_patch *patch = ty_node_buffer_patch(buffer, level, column, row);
        if (!patch->smooth || patch->kind != kind_of(segment))
            continue;
        float across = (float)(x - patch->x), down = (float)(y - patch->y);
        ty_float8 values = ty_bilinear_patch_at(patch, ty_float8_all(across), ty_float8_all(down));
        *integral = ty_node_integral(&values);
        if (length_matches(patch, segment->length, values[TY_INVERSE_LENGTH_LANE]) &&
            (segment->path == 1 || ray_matches(buffer, patch, &segment->ray, across, down)))
            return true;
    }
    if (!centred || ((column | row) % 2 != 0 && buffer->widest_gap == 0))
        return false;
    const ty_screen_node *node = ty_node_buffer_node(buffer, column, row);
    *integral = ty_node_integral(&node->values);
    return node_matches(node, kind_of(segment), segment->length);
}

/* NULL if no nodes can serve the segment. */
TY_INLINE ty_node_buffer *integrals_for(ty_screen_cache *cache, const ty_segment *segment)
{
    const ty_screen_plan *plan = cache->plan;
    uint32_t path = segment->path;
    if (path == 0 || path >= MAX_PATHS ||
        (plan->has_small_containers && ty_screen_plan_meets_small_container(plan, segment)))
        return NULL;
    return buffer_for(cache, &cache->integrals[path], fill_integral, path);
}

static supersampled_pixel supersample_2x2(const ty_node_buffer *buffer, double x, double y)
{
    const ty_screen_cache *cache = buffer->context;
    supersampled_pixel pixel = {.x = x, .y = y, .all_sky = true};
    ty_segment rays[4];
    for (int i = 0; i < 4 && pixel.all_sky; i++)
        pixel.all_sky = find_segment(buffer, x + (i & 1 ? 0.25 : -0.25), y + (i & 2 ? 0.25 : -0.25),
                                     &rays[i]) &&
                        isinf(rays[i].length);
    for (int i = 0; i < 4 && pixel.all_sky; i++) {
        rays[i].weight = subsample_weight / 2;
        ty_segment_radiance integral = cache->source.miss(cache->source.context, &rays[i]);
        pixel.mean.radiance = ty_rgb_step(pixel.mean.radiance, integral.radiance, 0.25f);
        pixel.mean.transmittance =
            ty_rgb_step(pixel.mean.transmittance, integral.transmittance, 0.25f);
    }
    return pixel;
}

/* Media have soft edges, so all the anti-aliasing samples in a pixel of sky share four rays. */
static bool uses_supersampled_pixel(const ty_node_buffer *buffer, const ty_segment *segment)
{
    ty_screen_cache *cache = buffer->context;
    if (!is_sky_subsample(segment))
        return false;
    double x = floor(segment->x) + 0.5, y = floor(segment->y) + 0.5;
    if (cache->supersampled.x != x || cache->supersampled.y != y)
        cache->supersampled = supersample_2x2(buffer, x, y);
    return cache->supersampled.all_sky;
}

ty_segment_radiance ty_screen_cache_integral(ty_screen_cache *cache, const ty_segment *segment)
{
    ty_node_buffer *buffer = integrals_for(cache, segment);
    cache->last = *segment;
    ty_segment_radiance integral;
    if (buffer && interpolate(buffer, segment, cache->plan->coarsest, &integral))
        return integral;
    if (buffer && uses_supersampled_pixel(buffer, segment))
        return cache->supersampled.mean;
    return cache->source.miss(cache->source.context, segment);
}

bool ty_screen_cache_corners(ty_screen_cache *cache, const ty_segment *segment,
                             ty_screen_corner corners[4])
{
    ty_node_buffer *buffer = integrals_for(cache, segment);
    if (!buffer)
        return false;
    double x = to_node_coordinate(buffer, segment->x), y = to_node_coordinate(buffer, segment->y);
    for (int i = 0; i < 4; i++) {
        int column = (int)x + i % 2, row = (int)y + i / 2;
        const ty_screen_node *node = ty_node_buffer_node(buffer, column, row);
        double weight =
            node->kind == kind_of(segment) ? (1 - fabs(x - column)) * (1 - fabs(y - row)) : 0;
        corners[i] = (ty_screen_corner){node, ty_node_buffer_ray(buffer, column, row),
                                        ty_node_buffer_place(buffer, column),
                                        ty_node_buffer_place(buffer, row), (float)weight};
        if (node->beam_sides != corners->node->beam_sides ||
            (node->kind == 0 && segment->path != 1))
            return false;
    }
    return segment->path == 1 || ray_matches(buffer, &(ty_bilinear_patch){.x = (int)x, .y = (int)y},
                                             &segment->ray, x - (int)x, y - (int)y);
}

static int coarsest_for_light(const ty_screen_plan *plan)
{
    return plan->has_smooth_shadows ? plan->coarsest : plan->coarsest_high_frequency;
}

ty_rgb ty_screen_cache_transmittance(ty_screen_cache *cache, size_t light, ty_vec3 point)
{
    const ty_segment *last = &cache->last;
    const ty_screen_plan *plan = cache->plan;
    bool is_last_hit = last->path == 1 && ty_magnitude(ty_sub(ty_ray_at(&last->ray, last->length),
                                                              point)) < 1e-6 * last->length;
    ty_segment_radiance integral;
    if (is_last_hit && light < MAX_LIGHTS && !plan->has_small_containers &&
        interpolate(buffer_for(cache, &cache->lights[light], fill_light, light), last,
                    coarsest_for_light(plan), &integral))
        return integral.transmittance;
    return cache->source.transmittance(cache->source.context, light, point);
}

/* Returns the pixels that are left. Those at the finest nodes take the nodes' own values. */
static ty_block_mask interpolate_block(ty_node_buffer *buffer, int coarsest,
                                       const ty_pixel_block *block, ty_block_mask pixels,
                                       ty_block_radiance *found)
{
    const ty_block_mask at_nodes = buffer->widest_gap > 0 ? UINT64_MAX : 0x0055005500550055;
    pixels = TY_PICK_KERNELS(ty_interpolation_kernels, buffer->marcher->scene->options.simd)
                 ->interpolate(buffer, coarsest, block, pixels, found);
    ty_block_mask left = pixels;
    TY_EACH_PIXEL (row, lane, buffer->marcher->spacing == 1 ? pixels & at_nodes : 0) {
        const ty_screen_node *node =
            ty_node_buffer_node(buffer, block->x + (int)lane + TY_NODE_BUFFER_SIZE,
                                block->y + (int)row + TY_NODE_BUFFER_SIZE);
        if (!node_matches(node, TY_GLOBALLY_LIT, block->lengths[row][lane]))
            continue;
        ty_block_radiance_set(found, row, lane, ty_node_integral(&node->values));
        left &= ~ty_block_mask_of(1u << lane, row);
    }
    return left;
}

ty_block_mask ty_screen_cache_integrate_block(ty_screen_cache *cache, const ty_pixel_block *block,
                                              ty_block_mask pixels, ty_block_radiance *found)
{
    ty_block_mask unserved = 0;
    TY_EACH_PIXEL (row, lane, cache->plan->has_small_containers ? pixels : 0) {
        ty_segment segment = ty_block_segment(block, &cache->marcher->scene->camera, row, lane);
        unserved |= ty_block_mask_of(
            (unsigned)ty_screen_plan_meets_small_container(cache->plan, &segment) << lane, row);
    }
    return unserved | interpolate_block(buffer_for(cache, &cache->integrals[1], fill_integral, 1),
                                        cache->plan->coarsest, block, pixels & ~unserved, found);
}

ty_block_mask ty_screen_cache_block_transmittance(ty_screen_cache *cache, size_t light,
                                                  const ty_pixel_block *block, ty_block_mask pixels,
                                                  ty_block_radiance *found)
{
    if (light >= MAX_LIGHTS || cache->plan->has_small_containers)
        return pixels;
    return interpolate_block(buffer_for(cache, &cache->lights[light], fill_light, light),
                             coarsest_for_light(cache->plan), block, pixels, found);
}
