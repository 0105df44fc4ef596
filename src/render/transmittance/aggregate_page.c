/* Each container in a tile's beam is laid into the gaps between the planes, which are then summed.
 */
#include <string.h>

#include "render/transmittance/aggregate.h"
#include "render/transmittance/page_rays.h"

enum { BATCH = 128, MOST_STEPS = 48 };

/* A cell is fine enough if a constant medium's optical depth across it is less than this. */
static const double thin_cell = 0.15;

/* A piece of a ray whose density is yet to be read. */
typedef struct piece {
    int ray;
    float from, to; /* In planes. */
    float length;
} piece;

typedef struct builder {
    ty_page_rays rays;
    ty_shadow_page *page;
    ty_range depths;
    ty_halfspace sides[6]; /* Of the beam. */
    TY_LIST(const ty_container *) containers;
    size_t channels, plane_size;
    float *gaps; /* What lies between each plane and the one before, laid out as the sums are. */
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

static void find_sides(builder *b)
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
        b->sides[i] = (ty_halfspace){normal, ty_dot(normal, own->origin)};
    }
    ty_vec3 axis = depth_axis(b);
    double start = ty_dot(axis, rays->ray.origin);
    b->sides[4] = (ty_halfspace){axis, start + b->depths.high};
    b->sides[5] = (ty_halfspace){ty_negate(axis), -start - b->depths.low};
}

static ty_range box_along(const ty_box *box, ty_vec3 axis)
{
    ty_vec3 half = ty_scale(ty_box_size(*box), 0.5);
    double middle = ty_dot(axis, ty_box_centre(*box));
    double radius = fabs(axis.x) * half.x + fabs(axis.y) * half.y + fabs(axis.z) * half.z;
    return (ty_range){middle - radius, middle + radius};
}

static bool beam_meets(void *context, const ty_box *box)
{
    const builder *b = context;
    for (size_t i = 0; i < TY_COUNT(b->sides); i++)
        if (!(box_along(box, b->sides[i].normal).low <= b->sides[i].offset))
            return false;
    return true;
}

static bool beam_visit(void *context, uint32_t item)
{
    builder *b = context;
    const ty_container *container = &b->rays.cursor->media->containers.items[item];
    if (container->aggregated && container->dims)
        TY_PUSH(b->rays.cursor->scratch, b->containers) = container;
    return true;
}

/* The nearer half of an octave is never read, so it needs no planes. */
static ty_range planed_depths(const builder *b)
{
    ty_vec3 axis = depth_axis(b);
    ty_range held = {INFINITY, -INFINITY};
    for (size_t i = 0; i < b->containers.count; i++)
        held = ty_range_join(held, box_along(&b->containers.items[i]->bounds, axis));
    double start = ty_dot(axis, b->rays.rays->ray.origin), least = b->depths.low;
    if (!b->rays.light_point->light->directional && b->depths.high > b->rays.medium->panel / 4)
        least = b->depths.high / 2;
    double low = ty_max(held.low - start, least);
    return (ty_range){low,
                      ty_max(ty_min(held.high - start, b->depths.high), low + b->rays.spacing)};
}

static float plane_at(const ty_shadow_page *page, double depth)
{
    return (float)ty_min((ty_shadow_page_warp(page, depth) - page->start) * page->per_plane,
                         page->last_plane);
}

/* Shares a piece's optical depth among the gaps that it crosses. */
static void lay(builder *b, const piece *part, ty_rgb sigma)
{
    float to = part->to, from = part->from < to - 1e-3f ? part->from : to - 1e-3f;
    float rate = part->length / (to - from);
    for (int plane = from < 0 ? 0 : (int)from + 1; from < to; plane++) {
        float end = (float)plane < to ? (float)plane : to;
        float *gap = b->gaps + (size_t)plane * b->plane_size + (size_t)part->ray * b->channels;
        for (size_t c = 0; c < b->channels; c++)
            gap[c] += sigma.at[c] * rate * (end - from);
        b->filled[plane] = true;
        from = end;
    }
}

static void read_pieces(builder *b, const ty_medium *medium)
{
    size_t padded = b->piece_count;
    for (; padded % TY_BATCH_STEP != 0; padded++) {
        b->x[padded] = b->x[padded - 1];
        b->y[padded] = b->y[padded - 1];
        b->z[padded] = b->z[padded - 1];
    }
    float values[3][BATCH];
    ty_field_batch(medium->field, &(ty_points){b->x, b->y, b->z, padded},
                   (float *[]){values[0], values[1], values[2]});
    b->rays.cursor->counts.page_samples += padded;
    size_t step = medium->channels > 1;
    for (size_t i = 0; i < b->piece_count; i++) {
        ty_rgb density = ty_rgb_of(values[0][i], values[step][i], values[2 * step][i]);
        if (density.r != 0 || density.g != 0 || density.b != 0)
            lay(b, &b->pieces[i], ty_rgb_mul(density, medium->sigma_t));
    }
    b->piece_count = 0;
}

static void add_span(builder *b, const ty_medium *medium, int ray, ty_range span)
{
    const ty_page_ray *own = &b->rays.rays[ray];
    double length = ty_range_width(span) * own->stretch;
    double grain = ty_max(b->rays.spacing, ty_aggregate_grain(medium));
    int steps = medium->field ? (int)ty_clamp(ceil(length / grain), 2, MOST_STEPS) : 1;
    double step = ty_range_width(span) / steps;
    piece part = {ray, 0, plane_at(b->page, span.low), (float)(length / steps)};
    for (int i = 1; i <= steps; i++) {
        part.from = part.to;
        part.to = plane_at(b->page, span.low + i * step);
        if (!medium->field) {
            lay(b, &part, medium->sigma_t);
            return;
        }
        ty_vec3 point = ty_ray_at(&own->ray, span.low + (i - 0.5) * step);
        b->x[b->piece_count] = point.x;
        b->y[b->piece_count] = point.y;
        b->z[b->piece_count] = point.z;
        b->pieces[b->piece_count++] = part;
        if (b->piece_count == BATCH)
            read_pieces(b, medium);
    }
}

/* Whether the ray passes the ball about a box. */
static bool may_meet(const ty_page_ray *own, ty_vec3 centre, double square_radius)
{
    ty_vec3 aside = ty_cross(ty_sub(centre, own->ray.origin), own->ray.direction);
    return ty_dot(aside, aside) < square_radius * own->stretch * own->stretch;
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
        read_pieces(b, medium);
    double cell = b->rays.cell;
    b->page->coarse |= cell > ty_aggregate_grain(medium) ||
                       (!medium->field && cell * ty_rgb_peak(medium->sigma_t) > thin_cell);
}

static void sum_gaps(const builder *b, ty_arena *arena)
{
    ty_shadow_page *page = b->page;
    size_t planes = (size_t)page->last_plane + 1, kept = 1;
    for (size_t plane = 1; plane < planes; plane++)
        kept += b->filled[plane];
    if (kept == 1 && !b->filled[0])
        return;
    float *sums = TY_NEW_ARRAY(arena, float, kept * b->plane_size);
    uint32_t *starts = TY_NEW_ARRAY(arena, uint32_t, planes);
    page->values = memcpy(sums, b->gaps, b->plane_size * sizeof *sums);
    page->starts = starts;
    page->bytes += kept * b->plane_size * sizeof *sums + planes * sizeof *starts;
    for (size_t plane = 1; plane < planes; plane++) {
        if (b->filled[plane]) {
            const float *gap = b->gaps + plane * b->plane_size, *before = sums;
            sums += b->plane_size;
            TY_VECTORISE
            for (size_t i = 0; i < b->plane_size; i++)
                sums[i] = before[i] + gap[i];
        }
        starts[plane] = (uint32_t)(sums - page->values);
    }
}

ty_shadow_page *ty_aggregate_page_build(ty_arena *arena, ty_media_cursor *cursor,
                                        const ty_medium *medium, const ty_light_point *light_point,
                                        const ty_shadow_page_key *key)
{
    ty_arena_mark mark = cursor->scratch->top;
    builder b = {.rays = {.cursor = cursor, .medium = medium, .light_point = light_point},
                 .page = TY_NEW(arena, ty_shadow_page),
                 .channels = (size_t)medium->channels,
                 .plane_size = TY_PAGE_RAYS * (size_t)medium->channels};
    *b.page = (ty_shadow_page){.key = *key, .bytes = sizeof *b.page};
    b.depths = ty_page_rays_spread(&b.rays, key);
    find_sides(&b);
    ty_bvh_search(&cursor->media->bvh, &(ty_bvh_query){beam_meets, beam_visit, &b});
    if (b.containers.count > 0) {
        ty_page_rays_space_planes(&b.rays, b.page, planed_depths(&b));
        size_t planes = (size_t)b.page->last_plane + 1;
        b.gaps = TY_NEW_ARRAY(cursor->scratch, float, planes *b.plane_size);
        b.filled = TY_NEW_ARRAY(cursor->scratch, bool, planes);
        for (size_t i = 0; i < b.containers.count; i++)
            for (size_t j = 0; j < b.containers.items[i]->medium_count; j++)
                add_medium(&b, &b.containers.items[i]->media[j]);
        sum_gaps(&b, arena);
    }
    ty_arena_rewind(cursor->scratch, mark);
    return b.page;
}
