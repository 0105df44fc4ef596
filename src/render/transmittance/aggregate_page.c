/* Each container in the page's frustum adds its optical depth to the increments between slices. A
 * prefix sum then gives the page's values. */
#include <string.h>

#include "render/transmittance/aggregate_page.h"
#include "render/transmittance/page_rays.h"

enum { BATCH = 128, MAX_STEPS = 48 };

/* A cell is fine enough if a constant medium's optical depth across it is less than this. */
static const double max_cell_tau = 0.15;

/* A step of a ray whose density is still to be sampled. */
typedef struct piece {
    int ray;
    float from, to; /* In slices. */
    float length;
} piece;

typedef struct builder {
    ty_page_rays rays;
    ty_shadow_page *page;
    ty_range depths;
    ty_halfspace frustum[6]; /* Encloses the page's rays. */
    TY_LIST(const ty_container *) containers;
    size_t channels, slice_size;
    float *increments; /* The optical depth since the previous slice, laid out like `values`. */
    bool *filled;

    piece pieces[BATCH];
    double x[BATCH], y[BATCH], z[BATCH];
    size_t piece_count;
} builder;

static ty_vec3 depth_axis(const builder *b)
{
    ty_vec3 axis = {0};
    axis.at[b->page->key.face / 2] = b->page->key.face % 2 ? -1 : 1;
    return b->rays.light_point->light->directional ? b->rays.light_point->axis : axis;
}

static void find_frustum(builder *b)
{
    static const int corners[] = {0, TY_PAGE_CELLS, TY_PAGE_RAYS - 1, TY_PAGE_RAYS - TY_PAGE_NODES,
                                  0};
    const ty_page_ray *rays = b->rays.rays;
    double far = b->rays.light_point->light->directional ? 0 : b->depths.high;
    for (int i = 0; i < 4; i++) {
        const ty_ray *own = &rays[corners[i]].ray;
        ty_vec3 corner = ty_ray_at(own, far);
        ty_vec3 normal =
            ty_cross(own->direction, ty_sub(ty_ray_at(&rays[corners[i + 1]].ray, far), corner));
        if (ty_dot(normal, ty_sub(ty_ray_at(&rays[TY_PAGE_RAYS / 2].ray, far), corner)) > 0)
            normal = ty_negate(normal);
        b->frustum[i] = (ty_halfspace){normal, ty_dot(normal, own->origin)};
    }
    ty_vec3 axis = depth_axis(b);
    double start = ty_dot(axis, rays->ray.origin);
    b->frustum[4] = (ty_halfspace){axis, start + b->depths.high};
    b->frustum[5] = (ty_halfspace){ty_negate(axis), -start - b->depths.low};
}

static bool frustum_meets(void *context, const ty_box *box)
{
    const builder *b = context;
    for (size_t i = 0; i < TY_COUNT(b->frustum); i++)
        if (!(ty_box_along(box, b->frustum[i].normal).low <= b->frustum[i].offset))
            return false;
    return true;
}

static bool collect_container(void *context, uint32_t item)
{
    builder *b = context;
    const ty_container *container = &b->rays.thread->shared->media->containers.items[item];
    if (container->aggregated && container->attenuates)
        TY_PUSH(b->rays.thread->scratch, b->containers) = container;
    return true;
}

/* The depths that need slices. The nearer half of an octave is never read, so it gets none. */
static ty_range sliced_depths(const builder *b)
{
    ty_vec3 axis = depth_axis(b);
    ty_range occupied = {INFINITY, -INFINITY};
    for (size_t i = 0; i < b->containers.count; i++)
        occupied = ty_range_join(occupied, ty_box_along(&b->containers.items[i]->bounds, axis));
    double start = ty_dot(axis, b->rays.rays->ray.origin), least = b->depths.low;
    if (!b->rays.light_point->light->directional && b->depths.high > b->rays.medium->step.panel / 4)
        least = b->depths.high / 2;
    double low = ty_max(occupied.low - start, least);
    return (ty_range){low,
                      ty_max(ty_min(occupied.high - start, b->depths.high), low + b->rays.spacing)};
}

static float slice_at(const ty_shadow_page *page, double depth)
{
    return (float)ty_min((ty_shadow_page_warp(page, depth) - page->start) * page->slice_rate,
                         page->last_slice);
}

/* Distributes a piece's optical depth among the increments that it overlaps. */
static void deposit(builder *b, const piece *part, ty_rgb sigma)
{
    float to = part->to, from = part->from < to - 1e-3f ? part->from : to - 1e-3f;
    float rate = part->length / (to - from);
    for (int slice = from < 0 ? 0 : (int)from + 1; from < to; slice++) {
        float end = (float)slice < to ? (float)slice : to;
        float *increment =
            b->increments + (size_t)slice * b->slice_size + (size_t)part->ray * b->channels;
        for (size_t c = 0; c < b->channels; c++)
            increment[c] += sigma.at[c] * rate * (end - from);
        b->filled[slice] = true;
        from = end;
    }
}

static void sample_pieces(builder *b, const ty_medium *medium)
{
    ty_points points = ty_points_padded(b->x, b->y, b->z, b->piece_count);
    float values[3][BATCH];
    ty_field_batch(medium->field, &points, (float *[]){values[0], values[1], values[2]});
    b->rays.thread->counts.page_samples += points.count;
    size_t step = medium->channels > 1;
    for (size_t i = 0; i < b->piece_count; i++) {
        ty_rgb density = ty_rgb_of(values[0][i], values[step][i], values[2 * step][i]);
        if (density.r != 0 || density.g != 0 || density.b != 0)
            deposit(b, &b->pieces[i], ty_rgb_mul(density, medium->sigma_t));
    }
    b->piece_count = 0;
}

static void add_span(builder *b, const ty_medium *medium, int ray, ty_range span)
{
    const ty_page_ray *own = &b->rays.rays[ray];
    double length = ty_range_width(span) * own->length_per_depth;
    double max_step = ty_max(b->rays.spacing, (medium->step.suggested / TY_LANES));
    int steps = medium->field ? (int)ty_clamp(ceil(length / max_step), 2, MAX_STEPS) : 1;
    double step = ty_range_width(span) / steps;
    piece part = {ray, 0, slice_at(b->page, span.low), (float)(length / steps)};
    for (int i = 1; i <= steps; i++) {
        part.from = part.to;
        part.to = slice_at(b->page, span.low + i * step);
        if (!medium->field) {
            deposit(b, &part, medium->sigma_t);
            return;
        }
        ty_vec3 point = ty_ray_at(&own->ray, span.low + (i - 0.5) * step);
        b->x[b->piece_count] = point.x;
        b->y[b->piece_count] = point.y;
        b->z[b->piece_count] = point.z;
        b->pieces[b->piece_count++] = part;
        if (b->piece_count == BATCH)
            sample_pieces(b, medium);
    }
}

/* Whether the ray meets a bounding sphere. */
static bool may_meet(const ty_page_ray *own, ty_vec3 centre, double square_radius)
{
    ty_vec3 offset = ty_cross(ty_sub(centre, own->ray.origin), own->ray.direction);
    return ty_dot(offset, offset) < square_radius * own->length_per_depth * own->length_per_depth;
}

static void add_medium(builder *b, const ty_medium *medium)
{
    const ty_container *container = medium->container;
    const ty_vec3 *ellipsoid = container->ellipsoid.row;
    double square_radius = 0;
    for (int i = 0; i < 3; i++)
        square_radius = ty_max(square_radius,
                               fabs(ellipsoid[i].x) + fabs(ellipsoid[i].y) + fabs(ellipsoid[i].z));
    for (int ray = 0; ray < TY_PAGE_RAYS; ray++) {
        ty_page_ray *own = &b->rays.rays[ray];
        if (!may_meet(own, container->ellipsoid.offset, square_radius))
            continue;
        ty_page_rays_find_spans(&b->rays, container, own, b->depths);
        for (; own->span != own->end; own->span++)
            add_span(b, medium, ray, *own->span);
    }
    if (b->piece_count > 0)
        sample_pieces(b, medium);
    double cell = b->rays.cell;
    b->page->coarse |= cell > (medium->step.suggested / TY_LANES) ||
                       (!medium->field && cell * ty_rgb_peak(medium->sigma_t) > max_cell_tau);
}

static void sum_increments(const builder *b, ty_arena *arena)
{
    ty_shadow_page *page = b->page;
    size_t slices = (size_t)page->last_slice + 1, kept = 1;
    for (size_t slice = 1; slice < slices; slice++)
        kept += b->filled[slice];
    if (kept == 1 && !b->filled[0])
        return;
    float *sums = TY_NEW_ARRAY(arena, float, kept * b->slice_size);
    uint32_t *starts = TY_NEW_ARRAY(arena, uint32_t, slices);
    page->values = memcpy(sums, b->increments, b->slice_size * sizeof *sums);
    page->starts = starts;
    page->bytes += kept * b->slice_size * sizeof *sums + slices * sizeof *starts;
    for (size_t slice = 1; slice < slices; slice++) {
        if (b->filled[slice]) {
            const float *increment = b->increments + slice * b->slice_size, *before = sums;
            sums += b->slice_size;
            TY_VECTORISE
            for (size_t i = 0; i < b->slice_size; i++)
                sums[i] = before[i] + increment[i];
        }
        starts[slice] = (uint32_t)(sums - page->values);
    }
}

ty_shadow_page *ty_aggregate_page_build(ty_arena *arena, ty_transmittance_thread *thread,
                                        const ty_medium *medium, const ty_light_point *light_point,
                                        const ty_shadow_page_key *key)
{
    ty_arena_mark mark = thread->scratch->top;
    builder b = {.rays = {.thread = thread, .medium = medium, .light_point = light_point},
                 .page = TY_NEW(arena, ty_shadow_page),
                 .channels = (size_t)medium->channels,
                 .slice_size = TY_PAGE_RAYS * (size_t)medium->channels};
    *b.page = (ty_shadow_page){.key = *key, .bytes = sizeof *b.page};
    b.depths = ty_page_rays_generate(&b.rays, key);
    find_frustum(&b);
    ty_bvh_search(&thread->shared->media->bvh,
                  &(ty_bvh_query){frustum_meets, collect_container, &b});
    if (b.containers.count > 0) {
        ty_page_rays_place_slices(&b.rays, b.page, sliced_depths(&b));
        size_t slices = (size_t)b.page->last_slice + 1;
        b.increments = TY_NEW_ARRAY(thread->scratch, float, slices *b.slice_size);
        b.filled = TY_NEW_ARRAY(thread->scratch, bool, slices);
        for (size_t i = 0; i < b.containers.count; i++)
            for (size_t j = 0; j < b.containers.items[i]->medium_count; j++)
                add_medium(&b, &b.containers.items[i]->media[j]);
        sum_increments(&b, arena);
    }
    ty_arena_rewind(thread->scratch, mark);
    return b.page;
}
