#include "render/transmittance/shadow_page.h"

#include <string.h>

#include "medium/empty_space.h"
#include "render/transmittance/page_error.h"
#include "render/transmittance/page_rays.h"

enum {
    PADDED_RAYS = (TY_PAGE_RAYS + TY_BATCH_STEP - 1) / TY_BATCH_STEP * TY_BATCH_STEP,
    MOST_SUBSTEPS = 8
};

/* Each time a ray is this much deeper, it reads the density half as often. */
static const float dull_depth = 2.5f;

typedef struct builder {
    ty_page_rays rays;
    float sums[TY_PAGE_RAYS * 3];
    size_t plane_size;
    float densities[TY_PAGE_RAYS * 3]; /* The last ones read. */
    unsigned steps;                    /* Taken so far. */
    float sigma[3]; /* The least extinction that goes with each channel; INFINITY for none. */
    uint8_t open[TY_PAGE_RAYS]; /* The rays that are neither opaque nor past the container. */
    size_t open_count;
    double next_entry;                /* No open ray is in the container before this depth. */
    double clear_until[TY_PAGE_RAYS]; /* By the margin. */
    TY_LIST(float) values;
    TY_LIST(uint32_t) starts;
} builder;

/* The length of a step that is inside the container, and the middle of its longest piece. */
static double cover(ty_page_ray *own, ty_range step, double *middle)
{
    double total = 0, longest = 0;
    for (; own->span != own->end && own->span->low < step.high; own->span++) {
        ty_range piece = ty_range_overlap(*own->span, step);
        total += ty_max(ty_range_width(piece), 0);
        if (ty_range_width(piece) > longest) {
            longest = ty_range_width(piece);
            *middle = ty_range_middle(piece);
        }
        if (own->span->high > step.high)
            break;
    }
    return total * own->stretch;
}

/* Some of the rays, each with the depth at which it is to be read. */
typedef struct readers {
    size_t count, rays[TY_PAGE_RAYS];
    double depths[TY_PAGE_RAYS];
} readers;

static void read_field(const builder *b, const ty_field *field, const readers *r,
                       float values[3][PADDED_RAYS])
{
    double x[PADDED_RAYS], y[PADDED_RAYS], z[PADDED_RAYS];
    ty_points points = {x, y, z, (r->count + TY_BATCH_STEP - 1) / TY_BATCH_STEP * TY_BATCH_STEP};
    for (size_t k = 0; k < points.count; k++) {
        size_t own = k < r->count ? k : r->count - 1;
        ty_vec3 point = ty_ray_at(&b->rays.rays[r->rays[own]].ray, r->depths[own]);
        x[k] = point.x;
        y[k] = point.y;
        z[k] = point.z;
    }
    ty_field_batch(field, &points, (float *[]){values[0], values[1], values[2]});
    b->rays.cursor->counts.page_samples += points.count;
}

static void enlist(readers *r, size_t ray, double depth)
{
    r->rays[r->count] = ray;
    r->depths[r->count++] = depth;
}

/* A ray is either cleared for some way, or handed on. */
static void read_margins(builder *b, const readers *r, readers *unclear)
{
    float values[3][PADDED_RAYS];
    read_field(b, b->rays.medium->margin, r, values);
    for (size_t k = 0; k < r->count; k++) {
        size_t i = r->rays[k];
        double clearance = ty_clearance(b->rays.medium, values[0][k]);
        if (clearance > 0)
            b->clear_until[i] = r->depths[k] + clearance / b->rays.rays[i].stretch;
        else
            enlist(unclear, i, r->depths[k]);
    }
}

static void read_densities(builder *b, const readers *r)
{
    float values[3][PADDED_RAYS];
    read_field(b, b->rays.medium->field, r, values);
    size_t channels = (size_t)b->rays.medium->channels;
    for (size_t c = 0; c < channels; c++)
        for (size_t k = 0; k < r->count; k++)
            b->densities[r->rays[k] * channels + c] = values[c][k];
}

/* The optical depth of a ray in the channel that it dims least. */
static float least_depth(const builder *b, size_t ray)
{
    float least = INFINITY;
    for (int c = 0; c < b->rays.medium->channels; c++) {
        float depth = b->sums[ray * (size_t)b->rays.medium->channels + (size_t)c] * b->sigma[c];
        least = depth < least ? depth : least;
    }
    return least;
}

/* Adds one step of the midpoint rule to every open ray. Returns whether any sum changed. */
static bool advance(builder *b, ty_range step)
{
    const ty_medium *medium = b->rays.medium;
    float lengths[TY_PAGE_RAYS];
    readers near, far;
    size_t moving[TY_PAGE_RAYS], count = 0, kept = 0, channels = (size_t)medium->channels;
    float deepest = dull_depth * (float)(1 + __builtin_ctz(b->steps++ | 1u << 8));
    near.count = far.count = 0;
    b->next_entry = INFINITY;
    for (size_t k = 0; k < b->open_count; k++) {
        size_t i = b->open[k];
        ty_page_ray *own = &b->rays.rays[i];
        double middle = ty_range_middle(step);
        if (b->clear_until[i] > middle) {
            b->open[kept++] = (uint8_t)i;
            b->next_entry = ty_min(b->next_entry, b->clear_until[i]);
            continue;
        }
        float depth = least_depth(b, i);
        if (!(depth < TY_OPAQUE_DEPTH) || own->span == own->end)
            continue;
        b->open[kept++] = (uint8_t)i;
        b->next_entry = ty_min(b->next_entry, own->span->low);
        lengths[count] = (float)cover(own, step, &middle);
        if (!(lengths[count] > 0))
            continue;
        moving[count++] = i;
        if (depth < deepest || b->steps % 4 == 1)
            enlist(medium->per_margin > 0 && b->densities[i * channels] == 0 ? &far : &near, i,
                   middle);
    }
    b->open_count = kept;
    if (far.count > 0)
        read_margins(b, &far, &near);
    if (near.count > 0)
        read_densities(b, &near);

    bool changed = false;
    for (size_t k = 0; k < count; k++)
        for (size_t c = moving[k] * channels; c < (moving[k] + 1) * channels; c++) {
            b->sums[c] += b->densities[c] * lengths[k];
            changed |= b->densities[c] * lengths[k] != 0;
        }
    return changed;
}

static void store_plane(builder *b, bool changed)
{
    ty_arena *scratch = b->rays.cursor->scratch;
    if (changed) {
        while (b->values.count + b->plane_size > b->values.capacity)
            b->values.items =
                ty_arena_grow(scratch, b->values.items, &b->values.capacity, sizeof(float));
        memcpy(b->values.items + b->values.count, b->sums, b->plane_size * sizeof(float));
        b->values.count += b->plane_size;
    }
    TY_PUSH(scratch, b->starts) = (uint32_t)(b->values.count - b->plane_size);
}

static double plane_depth(const ty_shadow_page *page, int plane)
{
    double squeezed = page->start + ty_min(plane, page->last_plane) / page->per_plane;
    return page->centre + squeezed / ty_max(1 - fabs(squeezed) * page->per_reach, 1e-30);
}

static void sum_planes(builder *b, const ty_shadow_page *page)
{
    double root = ty_shadow_page_root_cell(b->rays.medium);
    bool skipping = false;
    store_plane(b, true);
    for (b->next_entry = -INFINITY; b->open_count < TY_PAGE_RAYS; b->open_count++) {
        b->open[b->open_count] = (uint8_t)b->open_count;
        b->clear_until[b->open_count] = -INFINITY;
    }
    for (int plane = 0; plane < page->last_plane; plane++) {
        double low = plane_depth(page, plane), high = plane_depth(page, plane + 1);
        if (high <= b->next_entry) {
            store_plane(b, false);
            skipping = false;
            continue;
        }
        if (plane % (TY_PAGE_CELLS / 2) == 0)
            skipping = b->rays.medium->bounds_pay && !page->entries &&
                       ty_page_rays_is_empty(
                           &b->rays, (ty_range){low, plane_depth(page, plane + TY_PAGE_CELLS / 2)});
        int steps = skipping ? 0 : (int)ty_clamp(round((high - low) / root), 1, MOST_SUBSTEPS);
        bool changed = false;
        for (int i = 0; i < steps; i++)
            changed |= advance(b, (ty_range){ty_lerp(low, high, (double)i / steps),
                                             ty_lerp(low, high, (i + 1.0) / steps)});
        store_plane(b, changed);
    }
}

static void find_sigmas(builder *b)
{
    b->sigma[0] = b->sigma[1] = b->sigma[2] = INFINITY;
    for (int c = 0; c < 3; c++) {
        float sigma =
                  b->rays.medium->sigma_t.at[c] * b->rays.cursor->media->sampling.faintest_octave,
              *least = &b->sigma[b->rays.medium->channels == 1 ? 0 : c];
        *least = sigma != 0 ? fminf(*least, sigma) : *least;
    }
}

ty_shadow_page *ty_shadow_page_build(ty_arena *arena, ty_media_cursor *cursor,
                                     const ty_medium *medium, const ty_light_point *light_point,
                                     const ty_shadow_page_key *key)
{
    ty_arena_mark mark = cursor->scratch->top;
    builder b = {.rays = {.cursor = cursor, .medium = medium, .light_point = light_point},
                 .plane_size = TY_PAGE_RAYS * (size_t)medium->channels};
    ty_shadow_page *page = TY_NEW(arena, ty_shadow_page);
    page->key = *key;
    ty_range depths = ty_page_rays_aim(&b.rays, arena, page);
    if (depths.low < depths.high) {
        find_sigmas(&b);
        ty_page_rays_space_planes(&b.rays, page, depths);
        sum_planes(&b, page);
    }
    page->bytes = sizeof *page;
    if (b.values.count > b.plane_size) {
        float *values = ty_arena_copy(arena, b.values.items, b.values.count, sizeof(float));
        page->values = values;
        page->starts = ty_arena_copy(arena, b.starts.items, b.starts.count, sizeof(uint32_t));
        page->bytes += b.values.count * sizeof(float) + b.starts.count * sizeof(uint32_t);
        page->coarse = ty_shadow_page_is_coarse(page, medium, light_point->light,
                                                cursor->media->sampling.tolerance);
        for (float *plane = values; plane < values + b.values.count; plane += b.plane_size)
            ty_shadow_page_prefilter(plane, (size_t)medium->channels);
    }
    ty_arena_rewind(cursor->scratch, mark);
    return page;
}
