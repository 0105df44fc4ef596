#include "field/field.h"

#include <stdlib.h>

#include "field/patterns/emit.h"
#include "field/tape/kernels.h"

/* A density that costs more nanoseconds than this is skipped where the others are zero. */
#define WORTH_SKIPPING 4.0

ty_compiler *ty_compiler_create(ty_arena *arena, ty_field_settings settings)
{
    settings.noise_generator = (int)ty_clamp(settings.noise_generator, 1, 3);
    ty_compiler compiler = {.arena = arena, .scratch = arena, .settings = settings};
    return TY_CLONE(arena, &compiler);
}

ty_triple ty_emit_start(ty_compiler *c, const ty_transform *placement)
{
    ty_builder_start(c, 3);
    return placement ? mapped(c, triple(0, 1, 2), &placement->inverse) : triple(0, 1, 2);
}

static void emit_defined_pigment(ty_compiler *c, const ty_pigment *pigment, ty_triple p,
                                 ty_ssa_value *channels)
{
    ty_emit_pigment(c, pigment, p, channels);
    for (int i = 0; i < TY_MOST_CHANNELS; i++)
        channels[i] = ty_emit_defined(c, channels[i]);
}

const ty_field *ty_field_of_pigment(ty_compiler *compiler, const ty_pigment *pigment,
                                    const ty_transform *placement)
{
    ty_ssa_value channels[TY_MOST_CHANNELS];
    emit_defined_pigment(compiler, pigment, ty_emit_start(compiler, placement), channels);
    return ty_builder_link(compiler, channels, TY_MOST_CHANNELS);
}

typedef struct factor {
    const ty_pigment *density; /* Or else the edge fade. */
    const ty_edge_fade *edge_fade;
    double cost;
    size_t index;
} factor;

static int by_cost(const void *first, const void *second)
{
    const factor *a = first, *b = second;
    return a->cost != b->cost ? (a->cost < b->cost ? -1 : 1) : (a->index < b->index ? -1 : 1);
}

/* Each density is emitted by itself and dropped, to learn its cost. */
static const factor *cheapest_first(ty_compiler *c, const ty_pigment *const *densities,
                                    size_t count)
{
    factor *factors = TY_NEW_ARRAY(c->scratch, factor, count);
    for (size_t i = 0; i < count; i++) {
        ty_ssa_value channels[TY_MOST_CHANNELS];
        c->cost = 0;
        if (count > 1)
            ty_emit_pigment(c, densities[i], ty_emit_start(c, NULL), channels);
        factors[i] = (factor){densities[i], NULL, c->cost, i};
    }
    qsort(factors, count, sizeof *factors, by_cost);
    return factors;
}

static bool is_grey(ty_triple color)
{
    return color.x == color.y && color.y == color.z;
}

static ty_triple multiply(ty_compiler *c, ty_triple product, const factor *by, ty_triple p)
{
    ty_ssa_value channels[TY_MOST_CHANNELS];
    if (by->edge_fade)
        channels[0] = channels[1] = channels[2] = by->edge_fade->emit(c, by->edge_fade->context, p);
    else
        emit_defined_pigment(c, by->density, p, channels);
    for (int i = 0; i < 3; i++) {
        if (c->physical && ty_known_bounds(c, channels[i]).high > TY_DENSEST)
            channels[i] = lesser(c, channels[i], number(c, TY_DENSEST));
        product.at[i] =
            times(c, product.at[i], c->physical ? positive_part(c, channels[i]) : channels[i]);
    }
    return product;
}

/* Each open block holds some registers, so no more factors than this nest. */
enum { MOST_NESTED = 8 };

/* Opens a block that is skipped where the product is 0, unless it never is. Returns the variables
 * that hold the product after that block; or NULL. */
static const ty_triple *skip_zeros(ty_compiler *c, ty_triple product)
{
    ty_ssa_value size = is_grey(product) ? absolute(c, product.x) : length(c, product);
    if (ty_is_constant(c, size) || ty_known_bounds(c, size).low > 0)
        return NULL;
    ty_triple kept;
    for (int i = 0; i < 3; i++)
        kept.at[i] = ty_emit_variable(c, product.at[i]);
    ty_emit_guard(c, size, (ty_range){0, INFINITY});
    return TY_CLONE(c->scratch, &kept);
}

static ty_triple end_skip(ty_compiler *c, const ty_triple *kept, ty_triple product)
{
    if (!kept)
        return product;
    for (int i = 0; i < 3; i++)
        ty_emit_assign(c, kept->at[i], product.at[i]);
    ty_emit_end(c);
    return is_grey(product) ? triple(kept->x, kept->x, kept->x) : *kept;
}

/* Each dear factor is read only where those before it leave something. Their blocks nest, so that
 * it finds what they have in common with it already computed. */
static ty_triple multiply_by_all(ty_compiler *c, ty_triple product, const factor *factors,
                                 size_t count, ty_triple p)
{
    const ty_triple *kept[MOST_NESTED];
    for (size_t i = 0; i < count; i++) {
        kept[i] = factors[i].cost > WORTH_SKIPPING ? skip_zeros(c, product) : NULL;
        product = multiply(c, product, &factors[i], p);
    }
    for (size_t i = count; i-- > 0;)
        product = end_skip(c, kept[i], product);
    return product;
}

static ty_view_width view_in_factors(const ty_density *density)
{
    if (!density->placement)
        return density->view;
    const ty_vec3 *rows = density->placement->inverse.row;
    double scale = cbrt(fabs(ty_dot(rows[0], ty_cross(rows[1], rows[2]))));
    return (ty_view_width){density->view.eye, scale * density->view.width,
                           scale * density->view.spread};
}

const ty_field *ty_field_of_medium(ty_compiler *compiler, const ty_density *density)
{
    compiler->physical = density->physical;
    compiler->view = view_in_factors(density);
    const factor *factors = cheapest_first(compiler, density->factors, density->count);
    ty_triple p = ty_emit_start(compiler, density->placement);
    ty_ssa_value one = number(compiler, 1);
    ty_triple product = triple(one, one, one);
    for (size_t i = 0; i < density->count; i += MOST_NESTED)
        product = multiply_by_all(compiler, product, factors + i,
                                  ty_fewer(density->count - i, MOST_NESTED), p);
    compiler->physical = false;
    compiler->view = (ty_view_width){0};
    if (density->edge_fade) {
        factor fade = {.edge_fade = density->edge_fade, .cost = INFINITY};
        product = multiply_by_all(compiler, product, &fade, 1, triple(0, 1, 2));
    }
    return ty_builder_link(compiler, product.at, is_grey(product) ? 1 : 3);
}

const ty_field *ty_field_of_function(ty_compiler *compiler, const ty_function *function,
                                     const ty_transform *placement)
{
    ty_ssa_value value =
        ty_emit_function_at(compiler, function, ty_emit_start(compiler, placement));
    return ty_builder_link(compiler, &value, 1);
}

const ty_field *ty_field_of_selector(ty_compiler *compiler, const ty_pattern *pattern,
                                     const ty_transform *placement)
{
    ty_triple p = ty_emit_warps(compiler, pattern, ty_emit_start(compiler, placement));
    if (pattern->kind == TY_PATTERN_UV_MAPPING)
        p = ty_emit_uv(compiler);
    ty_ssa_value value = ty_emit_defined(compiler, ty_emit_pattern(compiler, pattern, p));
    return ty_builder_link(compiler, (ty_ssa_value[]){value, p.x, p.y, p.z}, 4);
}

int ty_field_channels(const ty_field *field)
{
    return field->channels;
}

int ty_field_object_depth(const ty_field *field)
{
    return field->object_depth;
}

bool ty_field_reads_uv(const ty_field *field)
{
    return field->reads_uv;
}

bool ty_field_reads_view(const ty_field *field)
{
    return field->reads_view;
}

bool ty_field_suits_batches(const ty_field *field)
{
    return field->suits_batches;
}

void ty_field_batch(const ty_field *field, const ty_points *points, float *const *channels)
{
    field->kernels->batch(field, points, channels);
}
