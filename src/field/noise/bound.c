/* Bounds on noise. In one cell, noise is a blend of eight linear functions with weights that rise
 * along each axis, so the extremes of the blend follow from those of its parts. */
#include "base/lanes.h"
#include "field/bounds.h"
#include "field/noise/octaves.h"

/* No blend of the lattice's functions goes beyond these, whichever eight meet at a cell. Generator
 * 3's gradients are unit vectors, so its reach is half a cell's diagonal. */
#define LATTICE_REACH 1.56f
#define PERLIN_REACH 0.8661f

/* Of a blend in single precision, at a point rounded to 2^-20 of a cell. */
#define BLEND_ERROR 8e-6f

/* A box that covers more of the lattice than this has bounds little better than the reach. */
#define WIDEST 1.5
enum { MOST_CELLS = 8 };

/* Ranges of the three functions. */
typedef struct extent {
    ty_quad low, high;
} extent;

/* The part of a box that lies in one cell, along one axis. */
typedef struct slab {
    unsigned cell;
    float low, high;               /* From 0 to 1. */
    float low_weight, high_weight; /* Of the cell's far side. */
} slab;

static float smooth(float t)
{
    return t * t * (3 - 2 * t);
}

/* Returns the number of slabs: at most 3, as the range is no wider than WIDEST. */
static int cut(double low, double high, slab slabs[3])
{
    double first = floor(low);
    unsigned cell = ty_lattice_index(first);
    float from = (float)(low - first), to = (float)(high - first);
    for (int count = 0;; from = 0, to -= 1) {
        float end = to < 1 ? to : 1;
        slabs[count++] = (slab){cell++, from, end, smooth(from), smooth(end)};
        if (to <= 1)
            return count;
    }
}

static extent blend(extent a, extent b, const slab *along)
{
    ty_quad low = b.low - a.low, high = b.high - a.high;
    return (extent){a.low + ty_quad_min(low * along->low_weight, low * along->high_weight),
                    a.high + ty_quad_max(high * along->low_weight, high * along->high_weight)};
}

static inline extent bound_node(const ty_lattice *lattice, bool perlin, const slab *const slabs[3],
                                unsigned corner)
{
    unsigned sides[] = {corner >> 2, corner >> 1 & 1, corner & 1};
    unsigned i = slabs[0]->cell + sides[0], j = slabs[1]->cell + sides[1];
    unsigned k = slabs[2]->cell + sides[2];
    const float *numbers =
        perlin ? lattice->perlin_rows[ty_perlin_hash(lattice, i, j, k)]
               : lattice->columns[ty_lattice_hash(lattice, i, j, k) % TY_LATTICE_SLOTS];
    ty_quad value = perlin ? (ty_quad){0} : ty_quad_load(numbers);
    extent node = {value, value};
    TY_UNROLLED
    for (size_t axis = 0; axis < 3; axis++) {
        ty_quad slope =
            perlin ? (ty_quad){numbers[1 + axis]} : ty_quad_load(numbers + 4 + 4 * axis);
        ty_quad a = slope * (slabs[axis]->low - (float)sides[axis]);
        ty_quad b = slope * (slabs[axis]->high - (float)sides[axis]);
        node.low += ty_quad_min(a, b);
        node.high += ty_quad_max(a, b);
    }
    return node;
}

static extent bound_cell(const ty_lattice *lattice, bool perlin, const slab *const slabs[3])
{
    extent edges[4];
    TY_UNROLLED
    for (unsigned i = 0; i < 4; i++)
        edges[i] = blend(bound_node(lattice, perlin, slabs, 2 * i),
                         bound_node(lattice, perlin, slabs, 2 * i + 1), slabs[2]);
    return blend(blend(edges[0], edges[1], slabs[1]), blend(edges[2], edges[3], slabs[1]),
                 slabs[0]);
}

static extent bound_octave(const ty_lattice *lattice, bool perlin, const ty_box *box, double scale)
{
    ty_quad reach = ty_quad_all(perlin ? PERLIN_REACH : LATTICE_REACH);
    double shift = perlin ? TY_PERLIN_SHIFT : TY_LATTICE_SHIFT;
    slab slabs[3][3];
    int counts[3];
    for (int i = 0; i < 3; i++) {
        double a = box->low.at[i] * scale, b = box->high.at[i] * scale;
        double slack = TY_BOUND_ROUNDING * (fabs(a) + shift);
        if (!(fabs(b - a) + 2 * slack <= WIDEST))
            return (extent){-reach, reach};
        counts[i] = cut(ty_min(a, b) + shift - slack, ty_max(a, b) + shift + slack, slabs[i]);
    }
    if (counts[0] * counts[1] * counts[2] > MOST_CELLS)
        return (extent){-reach, reach};
    extent all = {reach, -reach};
    for (const slab *x = slabs[0]; x < slabs[0] + counts[0]; x++)
        for (const slab *y = slabs[1]; y < slabs[1] + counts[1]; y++)
            for (const slab *z = slabs[2]; z < slabs[2] + counts[2]; z++) {
                extent cell = bound_cell(lattice, perlin, (const slab *[]){x, y, z});
                all = (extent){ty_quad_min(all.low, cell.low), ty_quad_max(all.high, cell.high)};
            }
    return (extent){ty_quad_max(all.low - BLEND_ERROR, -reach),
                    ty_quad_min(all.high + BLEND_ERROR, reach)};
}

static ty_range bound_term(const ty_noise_term *term, ty_range limits, ty_range blended)
{
    double low = term->gain * blended.low + term->bias;
    double high = term->gain * blended.high + term->bias;
    ty_range range = {low, high};
    if (term->folded)
        range = (ty_range){ty_max(low, -high), ty_max(-low, high)};
    return (ty_range){ty_clamp(range.low, limits.low, limits.high),
                      ty_clamp(range.high, limits.low, limits.high)};
}

static void add_scaled(ty_range *sum, ty_range range, double weight)
{
    sum->low += weight * (weight < 0 ? range.high : range.low);
    sum->high += weight * (weight < 0 ? range.low : range.high);
}

static ty_range bound_scalar(const ty_octaves *octaves, const ty_box *box, int generator)
{
    ty_noise_term term = ty_noise_term_of(octaves->style, generator);
    ty_range sum = {0, 0};
    for (size_t k = 0; k < octaves->count; k++) {
        extent octave = bound_octave(octaves->lattice, generator == 3, box, octaves->scales[k]);
        ty_range blended = {octave.low[0], octave.high[0]};
        add_scaled(&sum, bound_term(&term, k == 0 ? term.first : term.later, blended),
                   octaves->weights[k]);
    }
    return sum;
}

void ty_octaves_bound(const ty_octaves *octaves, const ty_box *box, ty_range *ranges)
{
    if (octaves->style != TY_NOISE_VECTOR) {
        *ranges = bound_scalar(octaves, box, octaves->generator ? octaves->generator : 1);
        for (int other = 2; other <= 3 && !octaves->generator; other++)
            *ranges = ty_range_join(*ranges, bound_scalar(octaves, box, other));
        return;
    }
    ranges[0] = ranges[1] = ranges[2] = (ty_range){0, 0};
    for (size_t k = 0; k < octaves->count; k++) {
        extent octave = bound_octave(octaves->lattice, false, box, octaves->scales[k]);
        for (int i = 0; i < 3; i++)
            add_scaled(&ranges[i], (ty_range){octave.low[i], octave.high[i]}, octaves->weights[k]);
    }
}
