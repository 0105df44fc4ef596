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
static const float coarsening_depth = 2.5f;

/* Steps grow with the square root of a page's cells, up to this many root cells. */
static const double most_lengthening = 3;

typedef struct builder {
    ty_page_rays rays;
    float sums[TY_PAGE_RAYS * 3];
    size_t slice_size;
    float densities[TY_PAGE_RAYS * 3]; /* The last ones read. */
    unsigned steps;                    /* Taken so far. */
    float sigma[3]; /* The least extinction that goes with each channel; INFINITY for none. */
    uint8_t open[TY_PAGE_RAYS]; /* The rays that are neither opaque nor past the container. */
    size_t open_count;
    double next_entry;                /* No open ray is in the container before this depth. */
    double clear_until[TY_PAGE_RAYS]; /* Each ray is in empty space up to here. */

    /* The rays in the medium's grid, and where each leaves the last cell that it looked up. */
    ty_local_ray in_grid[TY_PAGE_RAYS];
    double cell_end[TY_PAGE_RAYS];
    int grid_level;
    TY_LIST(float) values;
    TY_LIST(uint32_t) starts;
} builder;

/* The length of a step that is inside the container, and the middle of its longest piece. */
static double length_inside(ty_page_ray *own, ty_range step, double *middle)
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
    return total * own->length_per_depth;
}

/* Some of the rays, each with the depth at which it is to be read. */
typedef struct batch {
    size_t count, rays[TY_PAGE_RAYS];
    double depths[TY_PAGE_RAYS];
} batch;

static void sample_field(const builder *b, const ty_field *field, const batch *r,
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
    b->rays.thread->counts.page_samples += points.count;
}

static void add_to_batch(batch *r, size_t ray, double depth)
{
    r->rays[r->count] = ray;
    r->depths[r->count++] = depth;
}

/* Whether the ray is in a cell of the medium's grid that is surely empty. */
static bool is_in_empty_cell(builder *b, size_t ray, double depth)
{
    if (depth < b->cell_end[ray])
        return false;
    const ty_medium *medium = b->rays.medium;
    ty_majorant_segment cell =
        ty_bounds_segment(&b->rays.thread->media_thread->bounds, medium->grid, &b->in_grid[ray],
                          depth, b->grid_level);
    b->cell_end[ray] = cell.until;
    if (ty_majorant_segment_peak(&cell) > medium->negligible)
        return false;
    b->clear_until[ray] = cell.until;
    return true;
}

static void sample_densities(builder *b, const batch *r)
{
    float values[3][PADDED_RAYS];
    sample_field(b, b->rays.medium->field, r, values);
    size_t channels = (size_t)b->rays.medium->channels;
    for (size_t c = 0; c < channels; c++)
        for (size_t k = 0; k < r->count; k++)
            b->densities[r->rays[k] * channels + c] = values[c][k];
}

/* The optical depth of a ray in the channel that is attenuated least. */
static float least_tau(const builder *b, size_t ray)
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
    batch sampled;
    size_t moving[TY_PAGE_RAYS], count = 0, kept = 0, channels = (size_t)medium->channels;
    float deepest = coarsening_depth * (float)(1 + __builtin_ctz(b->steps++ | 1u << 8));
    sampled.count = 0;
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
        float depth = least_tau(b, i);
        if (!(depth < TY_OPAQUE_DEPTH) || own->span == own->end)
            continue;
        b->open[kept++] = (uint8_t)i;
        b->next_entry = ty_min(b->next_entry, own->span->low);
        lengths[count] = (float)length_inside(own, step, &middle);
        if (!(lengths[count] > 0))
            continue;
        if (fabsf(b->densities[i * channels]) <= medium->negligible &&
            is_in_empty_cell(b, i, middle))
            continue;
        moving[count++] = i;
        if (depth < deepest || b->steps % 4 == 1)
            add_to_batch(&sampled, i, middle);
    }
    b->open_count = kept;
    if (sampled.count > 0)
        sample_densities(b, &sampled);

    bool changed = false;
    for (size_t k = 0; k < count; k++)
        for (size_t c = moving[k] * channels; c < (moving[k] + 1) * channels; c++) {
            b->sums[c] += b->densities[c] * lengths[k];
            changed |= b->densities[c] * lengths[k] != 0;
        }
    return changed;
}

static void store_slice(builder *b, bool changed)
{
    ty_arena *scratch = b->rays.thread->scratch;
    if (changed) {
        while (b->values.count + b->slice_size > b->values.capacity)
            b->values.items =
                ty_arena_grow(scratch, b->values.items, &b->values.capacity, sizeof(float));
        memcpy(b->values.items + b->values.count, b->sums, b->slice_size * sizeof(float));
        b->values.count += b->slice_size;
    }
    TY_PUSH(scratch, b->starts) = (uint32_t)(b->values.count - b->slice_size);
}

static double slice_depth(const ty_shadow_page *page, int slice)
{
    double warped = page->start + ty_min(slice, page->last_slice) / page->slice_rate;
    return page->centre + warped / ty_max(1 - fabs(warped) * page->warp_rate, 1e-30);
}

static void integrate_slices(builder *b, const ty_shadow_page *page)
{
    double root = ty_shadow_page_root_cell(b->rays.medium);
    double step = root * ty_clamp(2 * sqrt(b->rays.cell / root), 1, most_lengthening);
    b->grid_level = ty_empty_space_level(b->rays.medium, b->rays.cell / 2,
                                         ty_min(b->rays.spacing, MOST_SUBSTEPS * step));
    store_slice(b, true);
    for (b->next_entry = -INFINITY; b->open_count < TY_PAGE_RAYS; b->open_count++) {
        b->open[b->open_count] = (uint8_t)b->open_count;
        b->clear_until[b->open_count] = b->cell_end[b->open_count] = -INFINITY;
        b->in_grid[b->open_count] =
            ty_bounds_grid_ray(b->rays.medium->grid, &b->rays.rays[b->open_count].ray);
    }
    for (int slice = 0; slice < page->last_slice; slice++) {
        double low = slice_depth(page, slice), high = slice_depth(page, slice + 1);
        if (high <= b->next_entry) {
            store_slice(b, false);
            continue;
        }
        int steps = (int)ty_clamp(round((high - low) / step), 1, MOST_SUBSTEPS);
        bool changed = false;
        for (int i = 0; i < steps; i++)
            changed |= advance(b, (ty_range){ty_lerp(low, high, (double)i / steps),
                                             ty_lerp(low, high, (i + 1.0) / steps)});
        store_slice(b, changed);
    }
}

static void find_sigmas(builder *b)
{
    b->sigma[0] = b->sigma[1] = b->sigma[2] = INFINITY;
    for (int c = 0; c < 3; c++) {
        float sigma = b->rays.medium->delta.sigma_t.at[c] *
                      b->rays.thread->shared->media->faintest_octave,
              *least = &b->sigma[b->rays.medium->channels == 1 ? 0 : c];
        *least = sigma != 0 ? fminf(*least, sigma) : *least;
    }
}

ty_shadow_page *ty_shadow_page_build(ty_arena *arena, ty_transmittance_thread *thread,
                                     const ty_medium *medium, const ty_light_point *light_point,
                                     const ty_shadow_page_key *key)
{
    ty_arena_mark mark = thread->scratch->top;
    builder b = {.rays = {.thread = thread, .medium = medium, .light_point = light_point},
                 .slice_size = TY_PAGE_RAYS * (size_t)medium->channels};
    ty_shadow_page *page = TY_NEW(arena, ty_shadow_page);
    page->key = *key;
    ty_range depths = ty_page_rays_prepare(&b.rays, arena, page);
    if (depths.low < depths.high) {
        find_sigmas(&b);
        ty_page_rays_place_slices(&b.rays, page, depths);
        integrate_slices(&b, page);
    }
    page->bytes = sizeof *page;
    if (b.values.count > b.slice_size) {
        float *values = ty_arena_copy(arena, b.values.items, b.values.count, sizeof(float));
        page->values = values;
        page->starts = ty_arena_copy(arena, b.starts.items, b.starts.count, sizeof(uint32_t));
        page->bytes += b.values.count * sizeof(float) + b.starts.count * sizeof(uint32_t);
        page->coarse = ty_shadow_page_is_coarse(page, medium, light_point->light,
                                                thread->shared->media->sampling.tolerance);
        for (float *slice = values; slice < values + b.values.count; slice += b.slice_size)
            ty_shadow_page_prefilter(slice, (size_t)medium->channels);
    }
    ty_arena_rewind(thread->scratch, mark);
    return page;
}
