#include "render/march/screen_cache.h"

#include "render/surface/trace.h"

/* Only this many paths and lights get a sheet. */
enum { PATHS = 16, LIGHTS = 64 };

/* How far a segment may stray from its nodes' mean, as a part of their distance from each other. */
static const double allowed_stray = 0.1;

/* A segment of this weight or less is one of many in its pixel. */
static const float slight_weight = 0.2f;

/* The mean veil of four rays through a pixel, if all of them reach the sky. */
typedef struct quartering {
    double x, y; /* Of the pixel's centre. */
    bool open;
    ty_segment_radiance mean;
} quartering;

struct ty_screen_cache {
    ty_media_cursor *cursor;
    const ty_screen_plan *plan;
    ty_screen_cache_source source;
    double per_pixel; /* Of the finest nodes. */
    ty_tracer *tracer;
    ty_node_buffer *integrals[PATHS], *lights[LIGHTS];
    ty_node_buffer *surfaces; /* The camera's segments alone, for the lights' sheets to share. */
    ty_segment last;
    quartering quarters;
};

ty_screen_cache *ty_screen_cache_create(ty_media_cursor *cursor, ty_screen_cache_source source)
{
    ty_arena *arena = &cursor->worker->persistent;
    ty_screen_cache screen_cache = {.cursor = cursor,
                                    .plan = cursor->media->plan,
                                    .source = source,
                                    .per_pixel = 1.0 / cursor->media->spacing,
                                    .tracer = ty_tracer_create(arena, cursor->media->scene)};
    return TY_CLONE(arena, &screen_cache);
}

static ty_node_filler fill_integral;

static ty_node_buffer *buffer_for(ty_screen_cache *screen_cache, ty_node_buffer **slot,
                                  ty_node_filler *fill, size_t number)
{
    if (!*slot) {
        ty_node_buffer *buffer = *slot =
            TY_NEW(&screen_cache->cursor->worker->persistent, ty_node_buffer);
        buffer->fill = fill;
        buffer->context = screen_cache;
        buffer->number = number;
        buffer->blurs =
            screen_cache->per_pixel < 1 && (fill == fill_integral || screen_cache->plan->has_crowd);
        buffer->media = screen_cache->cursor->media;
    }
    return *slot;
}

static uint32_t kind_of(const ty_segment *segment)
{
    return 1 + segment->lights;
}

static void set_values(ty_screen_node *node, ty_segment_radiance integral)
{
    ty_rgb radiance = integral.radiance, through = integral.transmittance;
    node->values = (ty_float8){radiance.r, radiance.g, radiance.b, through.r,
                               through.g,  through.b,  0,          (float)(1 / node->length)};
}

/* Returns false if the sample has no segment on the sheet's path. */
static bool survey(const ty_node_buffer *buffer, ty_screen_node *node, double x, double y,
                   ty_segment *found)
{
    const ty_screen_cache *screen_cache = buffer->context;
    ty_segment segments[TY_PATH_LIMIT];
    size_t count = ty_trace_visibility_pass(screen_cache->tracer, x, y, segments,
                                            buffer->number == 1 ? 1 : TY_PATH_LIMIT);
    for (size_t i = 0; i < count; i++)
        if (segments[i].path == buffer->number) {
            *found = segments[i];
            node->kind = kind_of(found);
            node->ray = found->ray;
            node->length = found->length;
            return true;
        }
    return false;
}

static void fill_integral(const ty_node_buffer *buffer, ty_screen_node *node, double x, double y)
{
    const ty_screen_cache *screen_cache = buffer->context;
    ty_segment segment;
    if (!survey(buffer, node, x, y, &segment))
        return;
    ty_gathered found = screen_cache->source.node(screen_cache->cursor, &segment);
    set_values(node, found.integral);
    node->lengths = found.lengths;
    node->slack = isinf(node->length) ? -INFINITY
                                      : (float)ty_min(node->length - found.lengths.low,
                                                      found.lengths.high - node->length);
    node->sides = ty_plan_sides(screen_cache->plan, &segment.ray);
    node->high_frequency = found.high_frequency;
}

static void fill_surface(const ty_node_buffer *buffer, ty_screen_node *node, double x, double y)
{
    ty_segment segment;
    survey(buffer, node, x, y, &segment);
}

/* A shadow may be foreshortened to any thinness, so every node counts as intricate. The aureole
 * takes the place of the glow. */
static void fill_light(const ty_node_buffer *buffer, ty_screen_node *node, double x, double y)
{
    (void)x, (void)y;
    ty_screen_cache *screen_cache = buffer->context;
    *node = *ty_node_buffer_node(buffer_for(screen_cache, &screen_cache->surfaces, fill_surface, 1),
                                 node->x, node->y);
    if (node->kind == 0 || isinf(node->length)) {
        node->kind = 0;
        return;
    }
    ty_vec3 point = ty_ray_at(&node->ray, node->length);
    ty_light_transmittance share =
        ty_gather_transmittance(screen_cache->cursor, buffer->number, point);
    set_values(node, (ty_segment_radiance){share.forward, share.direct});
    node->slack = (float)ty_camera_pixel_size(&buffer->media->scene->camera, point);
    node->high_frequency = true;
}

static bool lies_among(ty_vec3 own, const ty_vec3 corners[3], double across, double down)
{
    ty_vec3 right = ty_sub(corners[1], corners[0]), below = ty_sub(corners[2], corners[0]);
    ty_vec3 expected = ty_step(ty_step(corners[0], right, across), below, down);
    return ty_magnitude(ty_sub(own, expected)) <=
           allowed_stray * (ty_magnitude(right) + ty_magnitude(below)) + 1e-12 * ty_magnitude(own);
}

static bool goes_with(ty_node_buffer *buffer, const ty_bilinear_patch *quad, const ty_ray *ray,
                      double across, double down)
{
    int step = 1 << quad->level;
    const ty_ray *a = &ty_node_buffer_node(buffer, quad->x, quad->y)->ray,
                 *b = &ty_node_buffer_node(buffer, quad->x + step, quad->y)->ray,
                 *c = &ty_node_buffer_node(buffer, quad->x, quad->y + step)->ray;
    across /= step;
    down /= step;
    return lies_among(ray->direction, (ty_vec3[]){a->direction, b->direction, c->direction}, across,
                      down) &&
           lies_among(ray->origin, (ty_vec3[]){a->origin, b->origin, c->origin}, across, down);
}

/* Either the length makes no difference, or it is what the nodes predict: on a plane, the inverse
 * of the length is nearly linear in the picture. */
static bool ends_with(const ty_bilinear_patch *quad, double length, float inverse_length)
{
    return (length >= quad->lengths.low && length <= quad->lengths.high) ||
           fabs(length * inverse_length - 1) <= quad->slack * inverse_length;
}

static double in_nodes(const ty_node_buffer *buffer, double place)
{
    const ty_screen_cache *screen_cache = buffer->context;
    return (place - 0.5) * screen_cache->per_pixel + TY_NODE_BUFFER_SIZE;
}

static bool is_slight_sky(const ty_segment *segment)
{
    return segment->weight <= slight_weight && segment->path == 1 && isinf(segment->length);
}

/* Tries the levels from `coarsest` down. The finest serves only between the pixels' centres, and
 * costs more than a pixel's quarters. */
TY_INLINE bool interpolate(ty_node_buffer *buffer, const ty_segment *segment, int coarsest,
                           ty_segment_radiance *integral)
{
    double x = in_nodes(buffer, segment->x), y = in_nodes(buffer, segment->y);
    int column = (int)x, row = (int)y;
    bool centred = x == column && y == row && buffer->media->spacing == 1;
    int finest = (centred || is_slight_sky(segment)) && buffer->media->spacing == 1;
    for (int level = coarsest; level >= finest; level--) {
        const ty_bilinear_patch *quad = ty_node_buffer_quad(buffer, level, column, row);
        if (!quad->smooth || quad->kind != kind_of(segment))
            continue;
        float across = (float)(x - quad->x), down = (float)(y - quad->y);
        ty_float8 values =
            quad->first + quad->down * down + (quad->across + quad->twist * down) * across;
        *integral = ty_node_integral(&values);
        if (ends_with(quad, segment->length, values[TY_INVERSE_LENGTH]) &&
            (segment->path == 1 || goes_with(buffer, quad, &segment->ray, across, down)))
            return true;
    }
    if (!centred || (column | row) % 2 != 0)
        return false;
    const ty_screen_node *node = ty_node_buffer_node(buffer, column, row);
    *integral = ty_node_integral(&node->values);
    return node->kind == kind_of(segment) && node->length == segment->length;
}

/* NULL if no nodes can serve the segment. */
TY_INLINE ty_node_buffer *integrals_for(ty_screen_cache *screen_cache, const ty_segment *segment)
{
    const ty_screen_plan *plan = screen_cache->plan;
    uint32_t path = segment->path;
    if (path == 0 || path >= PATHS || (plan->has_specks && ty_plan_meets_speck(plan, segment)))
        return NULL;
    return buffer_for(screen_cache, &screen_cache->integrals[path], fill_integral, path);
}

static quartering quarter_pixel(const ty_node_buffer *buffer, double x, double y)
{
    const ty_screen_cache *screen_cache = buffer->context;
    quartering pixel = {.x = x, .y = y, .open = true};
    ty_segment rays[4];
    for (int i = 0; i < 4 && pixel.open; i++)
        pixel.open = survey(buffer, &(ty_screen_node){0}, x + (i & 1 ? 0.25 : -0.25),
                            y + (i & 2 ? 0.25 : -0.25), &rays[i]) &&
                     isinf(rays[i].length);
    for (int i = 0; i < 4 && pixel.open; i++) {
        rays[i].weight = slight_weight / 2;
        ty_segment_radiance integral =
            screen_cache->source.stray(screen_cache->cursor, &rays[i]).integral;
        pixel.mean.radiance = ty_rgb_step(pixel.mean.radiance, integral.radiance, 0.25f);
        pixel.mean.transmittance =
            ty_rgb_step(pixel.mean.transmittance, integral.transmittance, 0.25f);
    }
    return pixel;
}

/* Media have soft edges, so the many samples that anti-alias a pixel of sky share four rays. */
static bool shares_quarters(const ty_node_buffer *buffer, const ty_segment *segment)
{
    ty_screen_cache *screen_cache = buffer->context;
    if (!is_slight_sky(segment))
        return false;
    double x = floor(segment->x) + 0.5, y = floor(segment->y) + 0.5;
    if (screen_cache->quarters.x != x || screen_cache->quarters.y != y)
        screen_cache->quarters = quarter_pixel(buffer, x, y);
    return screen_cache->quarters.open;
}

ty_segment_radiance ty_screen_cache_integral(ty_screen_cache *screen_cache,
                                             const ty_segment *segment)
{
    ty_node_buffer *buffer = integrals_for(screen_cache, segment);
    screen_cache->last = *segment;
    ty_segment_radiance integral;
    if (buffer && interpolate(buffer, segment, screen_cache->plan->coarsest, &integral))
        return integral;
    if (buffer && shares_quarters(buffer, segment))
        return screen_cache->quarters.mean;
    return screen_cache->source.stray(screen_cache->cursor, segment).integral;
}

bool ty_screen_cache_corners(ty_screen_cache *screen_cache, const ty_segment *segment,
                             ty_corner corners[4])
{
    ty_node_buffer *buffer = integrals_for(screen_cache, segment);
    if (!buffer)
        return false;
    double x = in_nodes(buffer, segment->x), y = in_nodes(buffer, segment->y);
    for (int i = 0; i < 4; i++) {
        int column = (int)x + i % 2, row = (int)y + i / 2;
        const ty_screen_node *node = ty_node_buffer_node(buffer, column, row);
        double weight =
            node->kind == kind_of(segment) ? (1 - fabs(x - column)) * (1 - fabs(y - row)) : 0;
        corners[i] = (ty_corner){node, ty_node_buffer_place(buffer, column),
                                 ty_node_buffer_place(buffer, row), (float)weight};
        if (node->sides != corners->node->sides || (node->kind == 0 && segment->path != 1))
            return false;
    }
    return segment->path == 1 || goes_with(buffer, &(ty_bilinear_patch){.x = (int)x, .y = (int)y},
                                           &segment->ray, x - (int)x, y - (int)y);
}

ty_light_transmittance ty_screen_cache_transmittance(ty_screen_cache *screen_cache, size_t light,
                                                     ty_vec3 point)
{
    const ty_segment *last = &screen_cache->last;
    const ty_screen_plan *plan = screen_cache->plan;
    bool seen = last->path == 1 && ty_magnitude(ty_sub(ty_ray_at(&last->ray, last->length),
                                                       point)) < 1e-6 * last->length;
    ty_segment_radiance integral;
    if (seen && light < LIGHTS && !plan->has_specks &&
        interpolate(buffer_for(screen_cache, &screen_cache->lights[light], fill_light, light), last,
                    plan->coarsest_intricate, &integral))
        return (ty_light_transmittance){integral.transmittance, integral.radiance};
    return ty_gather_transmittance(screen_cache->cursor, light, point);
}
