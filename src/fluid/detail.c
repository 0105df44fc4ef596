/* Billows push the edges of the density in and out, and thicken and thin it. */
#include "fluid/detail.h"

#include "field/noise/billows.h"
#include "fluid/diffuse.h"
#include "fluid/sides.h"

enum { OCTAVES = 3 };

/* The width of the largest billows in cells, and that of the smallest in voxels. */
static const float coarse_width = 7, fine_width = 3.6f;
static const float octave_weights[OCTAVES] = {0.85f, 0.48f, 0.22f};

/* In cells: how far a detail of 1 moves an edge, as a standard deviation. */
static const float bulge = 1.2f;

/* An edge is felt where the density, diffused over this many square cells, is above `faint`. */
static const float blur = 1.2f, faint = 2e-3f;

static const float billows_mean = 0.7f, billows_deviation = 0.13f;

/* One octave of one layer. Its axes lead to the table's voxels, turned so as to hide the lattice.
 */
typedef struct noise {
    ty_float4 axes[3], start;
    float weight;
} noise;

typedef struct baker {
    const ty_cells *cells;
    const ty_advected *advected;
    float *blurred;
    ty_float4 *inwards; /* Of length 1 near an edge, and less far from any. */
    ty_detail detail;
    noise noises[TY_DETAIL_LAYERS][OCTAVES];
} baker;

/* A layer counts least when it starts afresh. The squares of the weights sum to 1, so the detail
 * keeps its contrast. */
static noise noise_of(const ty_flow *flow, ty_detail detail, double time, int layer, int octave)
{
    static const ty_float4 turned[3] = {
        {0, -0.8f, -0.6f}, {0.8f, 0.36f, -0.48f}, {0.6f, -0.48f, 0.64f}};
    double age = ty_layer_age(layer, time);
    int64_t birth = llround(time - age);
    ty_rng rng =
        ty_rng_seed(ty_mix((uint64_t)flow->plan->seed) + (uint64_t)(birth * OCTAVES + octave));
    float side = TY_BILLOWS_SIDE;
    float width = coarse_width * powf(fine_width / (float)detail.fineness / coarse_width,
                                      (float)octave / (OCTAVES - 1));
    noise made = {.weight = (float)(detail.amount * sin(TY_PI * age / TY_LAYER_STEPS)) *
                            octave_weights[octave] / billows_deviation};
    for (int i = 0; i < 3; i++) {
        made.axes[(i + octave) % 3] = turned[i] * (side / TY_BILLOWS_PERIOD / width);
        made.start[i] = side * (float)ty_rng_unit(&rng);
    }
    return made;
}

static float read_noise(const noise *n, const float *table, ty_float4 place)
{
    enum { SIDE = TY_BILLOWS_SIDE };
    const float far = 1 << 30;
    place = n->start + n->axes[0] * place[0] + n->axes[1] * place[1] + n->axes[2] * place[2];
    place = ty_float4_pick((place < far) & (place > -far), place, n->start);
    ty_int4 whole = __builtin_convertvector(place, ty_int4) + (place < 0);
    ty_float4 part = place - __builtin_convertvector(whole, ty_float4);
    const ty_int4 low = whole & (SIDE - 1), high = (whole + 1) & (SIDE - 1);
    const int x[2] = {low[0], high[0]};
    const ty_int4 rows = ((ty_int4){low[2], low[2], high[2], high[2]} * SIDE +
                          (ty_int4){low[1], high[1], low[1], high[1]}) *
                         SIDE;
    const float *a = table + rows[0], *b = table + rows[1], *c = table + rows[2],
                *d = table + rows[3];
    ty_float4 left = {a[x[0]], b[x[0]], c[x[0]], d[x[0]]},
              right = {a[x[1]], b[x[1]], c[x[1]], d[x[1]]};
    ty_float4 edges = left + (right - left) * part[0];
    float near = edges[0] + (edges[1] - edges[0]) * part[1];
    return n->weight *
           (near + (edges[2] + (edges[3] - edges[2]) * part[1] - near) * part[2] - billows_mean);
}

static float voxel_at(const baker *b, ty_float4 place)
{
    ty_stencil at = ty_stencil_at(b->cells, place);
    if (!b->inwards)
        return ty_stencil_read(b->cells, b->advected->density, at);
    float presence = ty_stencil_read(b->cells, b->blurred, at) / faint - 1, height = 0;
    if (presence <= 0)
        return 0;
    for (int k = 0; k < TY_DETAIL_LAYERS; k++) {
        ty_float4 origin = place - ty_stencil_blend(b->cells, b->advected->displacements[k], at);
        for (int octave = 0; octave < OCTAVES; octave++)
            height += read_noise(&b->noises[k][octave], ty_billows.values, origin);
    }
    place += ty_stencil_blend(b->cells, b->inwards, at) * (bulge * height);
    float density = ty_stencil_read(b->cells, b->advected->density, ty_stencil_at(b->cells, place));
    return (float)ty_clamp(density * (1 + height / 4) * ty_min(presence, 1), 0, 1);
}

static ty_reduction find_inwards(const void *context, ty_row row)
{
    const baker *b = context;
    const float *d = b->blurred;
    ptrdiff_t up = b->cells->step[1], back = b->cells->step[2];
    for (ptrdiff_t i = row.first; i < row.end; i++) {
        float x = d[i + 1] - d[i - 1], y = d[i + up] - d[i - up], z = d[i + back] - d[i - back];
        b->inwards[i] = (ty_float4){x, y, z} / (sqrtf(x * x + y * y + z * z) + d[i] / 8 + faint);
    }
    return (ty_reduction){0};
}

static ty_reduction copy_density(const void *context, ty_row row)
{
    const baker *b = context;
    memcpy(b->blurred + row.first, b->advected->density + row.first,
           (size_t)(row.end - row.first) * sizeof(float));
    return (ty_reduction){0};
}

static void find_edges(baker *b, const ty_flow *flow)
{
    b->blurred = flow->spare[0];
    ty_whole_field_run(b->cells, flow->pool, copy_density, b);
    ty_diffuse_density(flow, b->blurred, blur);
    ty_sides_of_density(flow, b->blurred);
    b->inwards = flow->paths[0];
    ty_cells_run(b->cells, flow->pool, find_inwards, b);
    ty_sides_of_vectors(flow, b->inwards, false);
}

static bool holds(void *context, const size_t corner[3])
{
    const baker *b = context;
    ty_check_cancel_here();
    int low[3], high[3];
    for (int i = 0; i < 3; i++) {
        low[i] = (int)corner[i] / b->detail.fineness;
        high[i] = (int)ty_min(ceil((double)(corner[i] + TY_GRID_TILE) / b->detail.fineness + 0.5),
                              b->cells->size[i]);
    }
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1]; y++)
            for (int x = low[0]; x <= high[0]; x++)
                if (b->blurred[ty_cell_at(b->cells, x, y, z)] > (b->inwards ? faint : 0))
                    return true;
    return false;
}

static void fill(void *context, const size_t corner[3], float *tile, ty_arena *scratch)
{
    (void)scratch;
    const baker *b = context;
    ty_check_cancel_here();
    for (size_t z = corner[2]; z < corner[2] + TY_GRID_TILE; z++)
        for (size_t y = corner[1]; y < corner[1] + TY_GRID_TILE; y++)
            for (size_t x = corner[0]; x < corner[0] + TY_GRID_TILE; x++) {
                ty_float4 voxel =
                    __builtin_convertvector((ty_int4){(int)x, (int)y, (int)z}, ty_float4);
                *tile++ = voxel_at(b, (voxel + 0.5f) / (float)b->detail.fineness + 0.5f);
            }
}

const ty_grid *ty_detail_grid(ty_arena *arena, const ty_flow *flow, const ty_advected *advected,
                              double time, ty_detail detail)
{
    baker b = {.cells = &flow->cells,
               .advected = advected,
               .blurred = advected->density,
               .detail = detail};
    if (flow->plan->detailed)
        find_edges(&b, flow);
    for (int k = 0; k < TY_DETAIL_LAYERS && flow->plan->detailed; k++)
        for (int octave = 0; octave < OCTAVES; octave++)
            b.noises[k][octave] = noise_of(flow, detail, time, k, octave);
    ty_grid_source source = {.context = &b, .holds = holds, .fill = fill};
    for (int i = 0; i < 3; i++)
        source.size[i] = (size_t)flow->cells.size[i] * (size_t)detail.fineness;
    return ty_grid_make(arena, &source, flow->pool);
}
