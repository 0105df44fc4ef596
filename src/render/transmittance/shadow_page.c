#include "render/transmittance/shadow_page.h"

#include <string.h>

#include "medium/empty_space.h"
#include "render/transmittance/page_error.h"
#include "render/transmittance/page_rays.h"

enum {
    PACKETS = (TY_PAGE_RAYS + TY_LANES - 1) / TY_LANES,
    PADDED_RAYS = PACKETS * TY_LANES,
    MOST_SUBSTEPS = 8
};

/* Each time a ray is this much deeper, it reads the density half as often. */
static const float coarsening_depth = 2.5f;

/* Steps grow with the square root of a page's cells, up to this many root cells. A tolerance above
 * the default allows more in proportion. */
static const double most_lengthening = 3;

/* Eight rays that step together. Depths are measured from the page's centre. */
typedef struct packet {
    ty_nodes origins, directions;
    ty_float8 sums[3], densities[3]; /* The densities are the last ones read. */
    ty_float8 length_per_depth;
    ty_float8 enter, exit; /* Of the container, where the ray is now or comes next. */
    ty_float8 clear_until; /* The ray is in empty space up to here; INFINITY once it has ended. */
    ty_float8 cell_end;    /* Where it leaves the last cell of the grid that it looked up. */
    ty_float8 lengths;     /* Of the current step; 0 for a ray that does not move. */
} packet;

typedef struct builder {
    ty_page_rays rays;
    ty_local_ray in_grid[TY_PAGE_RAYS];
    packet packets[PACKETS];
    double centre;
    int grid_level;
    unsigned steps;    /* Taken so far. */
    double next_entry; /* No ray meets any density before this depth. */
    float sigma[3];    /* The least extinction that goes with each channel; INFINITY for none. */
    size_t slice_size;
    TY_LIST(float) values;
    TY_LIST(uint32_t) starts;
} builder;

/* Some of the rays, each with the point at which it is to be read. Whole packets come first. */
typedef struct batch {
    size_t count;
    unsigned whole;            /* A bit for each of those. */
    uint8_t rays[PADDED_RAYS]; /* Set only for the others. */
    double x[PADDED_RAYS], y[PADDED_RAYS], z[PADDED_RAYS];
} batch;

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

/* Notes the part of the container that a ray is in or comes to next. */
static void follow_spans(builder *b, size_t ray)
{
    const ty_page_ray *own = &b->rays.rays[ray];
    packet *p = &b->packets[ray / TY_LANES];
    if (own->span == own->end) {
        p->clear_until[ray % TY_LANES] = INFINITY;
        return;
    }
    p->enter[ray % TY_LANES] = (float)(own->span->low - b->centre);
    p->exit[ray % TY_LANES] = (float)(own->span->high - b->centre);
}

/* Looks up the cell of the medium's grid that a ray has come to, and passes over an empty one. */
static void enter_cell(builder *b, size_t ray, double depth)
{
    const ty_medium *medium = b->rays.medium;
    packet *p = &b->packets[ray / TY_LANES];
    ty_majorant_segment cell =
        ty_bounds_segment(&b->rays.thread->media_thread->bounds, medium->grid, &b->in_grid[ray],
                          depth, b->grid_level);
    p->cell_end[ray % TY_LANES] = (float)(cell.until - b->centre);
    if (ty_majorant_segment_peak(&cell) <= medium->negligible)
        p->clear_until[ray % TY_LANES] = p->cell_end[ray % TY_LANES];
}

/* The optical depths in the channel that is attenuated least. */
static ty_float8 least_tau(const builder *b, const packet *p)
{
    ty_float8 least = ty_float8_all(INFINITY);
    for (int c = 0; c < b->rays.medium->channels; c++) {
        ty_float8 tau = p->sums[c] * b->sigma[c];
        least = ty_float8_pick(tau < least, tau, least);
    }
    return least;
}

static void add_to_batch(const builder *b, batch *r, size_t ray, double depth)
{
    ty_vec3 point = ty_ray_at(&b->rays.rays[ray].ray, depth);
    r->x[r->count] = point.x, r->y[r->count] = point.y, r->z[r->count] = point.z;
    r->rays[r->count++] = (uint8_t)ray;
}

static void add_packet_to_batch(const builder *b, batch *r, size_t number, double depth)
{
    const packet *p = &b->packets[number];
    *(ty_double8 *)&r->x[r->count] =
        *(const ty_double8 *)p->origins.x + *(const ty_double8 *)p->directions.x * depth;
    *(ty_double8 *)&r->y[r->count] =
        *(const ty_double8 *)p->origins.y + *(const ty_double8 *)p->directions.y * depth;
    *(ty_double8 *)&r->z[r->count] =
        *(const ty_double8 *)p->origins.z + *(const ty_double8 *)p->directions.z * depth;
    r->count += TY_LANES;
    r->whole |= 1u << number;
}

/* The lanes of a packet that are to read the density in a step, and those that meet a wall. */
typedef struct plan {
    unsigned reading, walls;
} plan;

/* Sets the lengths of a step for the packet whose first ray is given. Rays beyond the optical depth
 * `deepest` keep their last density. */
static plan plan_step(builder *b, size_t first, ty_range step, float deepest)
{
    packet *p = &b->packets[first / TY_LANES];
    float low = (float)(step.low - b->centre), high = (float)(step.high - b->centre);
    float middle = (low + high) / 2;
    ty_float8 tau = least_tau(b, p);
    p->clear_until = ty_float8_pick(tau < TY_OPAQUE_DEPTH, p->clear_until, ty_float8_all(INFINITY));
    p->lengths = ty_float8_all(0);
    ty_int32x8 moving = (p->clear_until <= middle) & (p->enter < high);
    if (!ty_mask_bits(moving))
        return (plan){0};

    ty_int32x8 at_wall = (p->enter > low) | (p->exit < high);
    ty_int32x8 empty = ty_float8_abs(p->densities[0]) <= b->rays.medium->negligible;
    unsigned lanes = ty_mask_bits(moving & ~at_wall & empty & (p->cell_end <= middle));
    for (; lanes; lanes &= lanes - 1)
        enter_cell(b, first + (size_t)__builtin_ctz(lanes), ty_range_middle(step));
    moving &= p->clear_until <= middle;
    p->lengths =
        ty_float8_pick(moving, p->length_per_depth * (float)ty_range_width(step), p->lengths);

    return (plan){ty_mask_bits(moving & (at_wall | (tau < deepest))),
                  ty_mask_bits(moving & at_wall)};
}

static void add_lanes_to_batch(builder *b, batch *r, size_t first, plan own, ty_range step)
{
    TY_EACH_LANE (lane, own.reading) {
        double depth = ty_range_middle(step);
        if (own.walls >> lane & 1) {
            b->packets[first / TY_LANES].lengths[lane] =
                (float)length_inside(&b->rays.rays[first + lane], step, &depth);
            follow_spans(b, first + lane);
        }
        add_to_batch(b, r, first + lane, depth);
    }
}

static void sample_densities(builder *b, batch *r)
{
    float values[3][PADDED_RAYS];
    ty_points points = ty_points_padded(r->x, r->y, r->z, r->count);
    ty_field_batch(b->rays.medium->field, &points, (float *[]){values[0], values[1], values[2]});
    b->rays.thread->counts.page_samples += points.count;
    for (int c = 0; c < b->rays.medium->channels; c++) {
        size_t k = 0;
        TY_EACH_LANE (number, r->whole) {
            memcpy(&b->packets[number].densities[c], &values[c][k], sizeof(ty_float8));
            k += TY_LANES;
        }
        for (; k < r->count; k++)
            b->packets[r->rays[k] / TY_LANES].densities[c][r->rays[k] % TY_LANES] = values[c][k];
    }
}

/* Adds one step of the midpoint rule to every ray. Returns whether any sum changed. */
static bool advance(builder *b, ty_range step)
{
    float deepest = coarsening_depth * (float)(1 + __builtin_ctz(b->steps | 1u << 8));
    batch sampled;
    sampled.count = sampled.whole = 0;
    plan plans[PACKETS];
    for (size_t i = 0; i < PACKETS; i++) {
        plans[i] = plan_step(b, i * TY_LANES, step, b->steps % 4 == 0 ? INFINITY : deepest);
        if (plans[i].reading == (1u << TY_LANES) - 1 && plans[i].walls == 0)
            add_packet_to_batch(b, &sampled, i, ty_range_middle(step));
    }
    TY_EACH_LANE (i, ~sampled.whole & ((1u << PACKETS) - 1))
        add_lanes_to_batch(b, &sampled, i * (size_t)TY_LANES, plans[i], step);

    if (sampled.count > 0)
        sample_densities(b, &sampled);
    b->steps++;

    unsigned changed = 0;
    ty_float8 next = ty_float8_all(INFINITY);
    for (packet *p = b->packets; p < b->packets + PACKETS; p++) {
        for (int c = 0; c < b->rays.medium->channels; c++) {
            ty_float8 added = p->densities[c] * p->lengths;
            p->sums[c] += added;
            changed |= ty_float8_nonzero(added);
        }
        next = ty_float8_min(next, ty_float8_max(p->clear_until, p->enter));
    }
    b->next_entry = b->centre + ty_float8_least(next);

    return changed;
}

/* A page keeps the channels of each ray together. */
static void store_packet(const packet *p, size_t channels, float *values)
{
    if (channels == 1) {
        memcpy(values, p->sums, sizeof p->sums[0]);
        return;
    }
    for (size_t i = 0; i < TY_LANES * channels; i++)
        values[i] = p->sums[i % 3][i / 3];
}

static void store_slice(builder *b, bool changed)
{
    ty_arena *scratch = b->rays.thread->scratch;
    size_t channels = (size_t)b->rays.medium->channels;
    if (changed) {
        while (b->values.count + PADDED_RAYS * channels > b->values.capacity)
            b->values.items =
                ty_arena_grow(scratch, b->values.items, &b->values.capacity, sizeof(float));
        for (size_t k = 0; k < PACKETS; k++)
            store_packet(&b->packets[k], channels,
                         b->values.items + b->values.count + k * TY_LANES * channels);
        b->values.count += b->slice_size;
    }
    TY_PUSH(scratch, b->starts) = (uint32_t)(b->values.count - b->slice_size);
}

static void start_rays(builder *b)
{
    for (size_t ray = 0; ray < PADDED_RAYS; ray++) {
        packet *p = &b->packets[ray / TY_LANES];
        p->clear_until[ray % TY_LANES] = ray < TY_PAGE_RAYS ? -INFINITY : INFINITY;
        if (ray >= TY_PAGE_RAYS)
            continue;
        p->cell_end[ray % TY_LANES] = -INFINITY;
        ty_nodes_set(&p->origins, (int)(ray % TY_LANES), b->rays.rays[ray].ray.origin);
        ty_nodes_set(&p->directions, (int)(ray % TY_LANES), b->rays.rays[ray].ray.direction);
        p->length_per_depth[ray % TY_LANES] = (float)b->rays.rays[ray].length_per_depth;
        b->in_grid[ray] = ty_bounds_grid_ray(b->rays.medium->grid, &b->rays.rays[ray].ray);
        follow_spans(b, ray);
    }
}

static double slice_depth(const ty_shadow_page *page, int slice)
{
    double warped = page->start + ty_min(slice, page->last_slice) / page->slice_rate;
    return page->centre + warped / ty_max(1 - fabs(warped) * page->warp_rate, 1e-30);
}

static void integrate_slices(builder *b, const ty_shadow_page *page)
{
    double root = ty_shadow_page_root_cell(b->rays.medium);
    double laxity = b->rays.thread->shared->media->sampling.tolerance / TY_DEFAULT_TOLERANCE;
    double step =
        root * ty_clamp(2 * sqrt(b->rays.cell / root), 1, most_lengthening * ty_max(laxity, 1));
    b->grid_level = ty_empty_space_level(b->rays.medium, b->rays.cell / 2,
                                         ty_min(b->rays.spacing, MOST_SUBSTEPS * step));
    store_slice(b, true);
    b->centre = page->centre;
    b->next_entry = -INFINITY;
    start_rays(b);
    double high = slice_depth(page, 0);
    for (int slice = 0; slice < page->last_slice; slice++) {
        double low = high;
        high = slice_depth(page, slice + 1);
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
        *least = sigma != 0 ? ty_minf(sigma, *least) : *least;
    }
}

static ty_shadow_page *build(ty_arena *arena, ty_transmittance_thread *thread,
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
        page->coarse =
            key->level >= 0 && ty_shadow_page_is_coarse(page, medium, light_point->light,
                                                        thread->shared->media->sampling.tolerance);
        for (float *slice = values; slice < values + b.values.count; slice += b.slice_size)
            ty_shadow_page_prefilter(slice, (size_t)medium->channels);
    }
    ty_arena_rewind(thread->scratch, mark);
    return page;
}

const ty_shadow_page_kernels TY_KERNEL(ty_shadow_page_kernels) = {.build = build};
