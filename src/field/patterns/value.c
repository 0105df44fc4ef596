/* The value of each pattern, and what frequency, phase and wave form make of it. */
#include "field/extent.h"
#include "field/noise/billows.h"
#include "field/patterns/emit.h"
#include "field/tape/voxels.h"

static ty_ssa_value noise(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    return ty_emit_noise(c, TY_NOISE_PLAIN, NULL, pattern->noise_generator, p);
}

static ty_ssa_value fractal_noise(ty_compiler *c, const ty_pattern *pattern, ty_noise_style style,
                                  int count, ty_triple p)
{
    ty_turbulence octaves = {.octaves = count, .lambda = 2, .omega = 0.5f};
    return ty_emit_noise(c, style, &octaves, pattern->noise_generator, p);
}

/* `value` plus `amount` of the pattern's scalar turbulence. */
static ty_ssa_value stirred(ty_compiler *c, const ty_pattern *pattern, ty_triple p,
                            ty_ssa_value value, double amount)
{
    if (amount == 0)
        return value;
    return plus_times(
        c, value, amount,
        ty_emit_noise(c, TY_NOISE_TURBULENCE, &pattern->turbulence, pattern->noise_generator, p));
}

static ty_ssa_value agate(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    ty_ssa_value band = stirred(c, pattern, p, line(c, p.z, 1.1, 0), 1.3 * pattern->agate_turb);
    return power(c, ty_emit_saturate(c, line(c, sine(c, band), 0.5, 0.5)), 0.77);
}

static ty_ssa_value wood(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    ty_triple shift = ty_emit_turbulence(c, &pattern->turbulence, p);
    for (int i = 0; i < 2; i++) {
        ty_ssa_value angle =
            line(c, plus(c, p.at[i], shift.at[i]), pattern->turbulence.amount.at[i], 0);
        p.at[i] = plus(c, p.at[i], sine(c, angle));
    }
    return hypotenuse(c, p.x, p.y);
}

static ty_ssa_value spiral(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    ty_ssa_value radius = hypotenuse(c, p.x, p.y);
    ty_ssa_value angle = fraction(c, line(c, turns(c, p.y, p.x), 1, 0.25));
    angle = choose(c, line(c, radius, -1, 0), angle, number(c, 0));
    ty_ssa_value value =
        stirred(c, pattern, p, plus_times(c, plus(c, p.z, radius), pattern->arms, angle),
                pattern->turbulence.amount.x);
    if (pattern->kind == TY_PATTERN_SPIRAL1)
        return value;
    return plus(c, triangle(c, radius), triangle(c, value));
}

static ty_ssa_value falloff(ty_compiler *c, ty_ssa_value distance)
{
    return ty_emit_saturate(c, line(c, distance, -1, 1));
}

static ty_ssa_value greater_size(ty_compiler *c, ty_ssa_value a, ty_ssa_value b)
{
    return binary(c, TY_OP_MAX, absolute(c, a), absolute(c, b));
}

static ty_ssa_value mean_of(ty_compiler *c, ty_op op, ty_triple p)
{
    for (int i = 0; i < 3; i++)
        p.at[i] = unary(c, op, p.at[i]);
    return dot(c, p, ty_vec(1.0 / 3, 1.0 / 3, 1.0 / 3));
}

static ty_ssa_value radial(ty_compiler *c, ty_triple p)
{
    return choose(c, line(c, greater_size(c, p.x, p.z), 1, -0.001), number(c, 0.25),
                  line(c, turns(c, p.x, p.z), 1, 0.75));
}

ty_triple ty_emit_quilt(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    for (int i = 0; i < 3; i++)
        p.at[i] = line(c, fraction(c, p.at[i]), 1, -0.5);
    double first = 3.0 * pattern->quilted.control0, second = 3.0 * pattern->quilted.control1;
    ty_ssa_value t = length(c, p), curve = line(c, t, 1 + first - second, second - 2 * first);
    curve = times(c, t, line(c, times(c, t, curve), 1, first)); /* A cubic Bezier from 0 to 1. */
    return scaled(c, p, line(c, curve, 1.154700538, 0));
}

typedef struct wave {
    ty_triple offset; /* From its source. */
    ty_ssa_value height;
} wave;

/* The waves are taken in order, with `state` carried from each to the next. */
static wave next_wave(ty_compiler *c, const ty_pattern *pattern, ty_triple p, int index,
                      uint32_t *state)
{
    ty_octaves single = ty_octaves_of(TY_NOISE_VECTOR, 0, 1, 1, 1);
    ty_vec3 source;
    ty_octaves_vector(&single, ty_vec(index, 0, 0), source.at);
    *state = index == 0 ? 3734115329u : *state;
    double pitch = 0.01 + 0.000030518509476 * ty_lattice_draw(state);
    pitch = pattern->kind == TY_PATTERN_WAVES ? pitch : 1;
    ty_triple offset = moved(c, p, ty_negate(ty_unit(source)));
    ty_ssa_value angle = line(c, length(c, offset), pattern->frequency * pitch, pattern->phase);
    return (wave){offset, line(c, sine(c, angle), 1 / (pitch * c->settings.number_of_waves), 0)};
}

static ty_ssa_value waves(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    ty_ssa_value sum = number(c, 0);
    uint32_t state = 0;
    for (int i = 0; i < c->settings.number_of_waves; i++)
        sum = plus(c, sum, next_wave(c, pattern, p, i, &state).height);
    return line(c, sum, pattern->kind == TY_PATTERN_WAVES ? 0.2 : 0.5, 0.5);
}

ty_triple ty_emit_wave_slopes(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    ty_triple sum = triple(number(c, 0), number(c, 0), number(c, 0));
    uint32_t state = 0;
    for (int i = 0; i < c->settings.number_of_waves; i++) {
        wave one = next_wave(c, pattern, p, i, &state);
        ty_triple slope = scaled(c, one.offset, over(c, one.height, length(c, one.offset)));
        for (int axis = 0; axis < 3; axis++)
            sum.at[axis] = plus(c, sum.at[axis], slope.at[axis]);
    }
    return sum;
}

/* The cosine may pass 1 by rounding. */
static ty_ssa_value angle_of(ty_compiler *c, ty_ssa_value cosine)
{
    cosine = binary(c, TY_OP_MAX, binary(c, TY_OP_MIN, cosine, number(c, 1)), number(c, -1));
    return line(c, unary(c, TY_OP_ACOS, cosine), 1 / TY_PI, 0);
}

static ty_ssa_value on_a_surface(ty_compiler *c, ty_ssa_value value)
{
    ty_ssa_value size = length(c, surface_vector(c, TY_SURFACE_NORMAL));
    return choose(c, line(c, size, -1, 0), value, number(c, 0));
}

static ty_ssa_value rescaled(ty_compiler *c, ty_ssa_value value, ty_range range)
{
    double width = range.high - range.low;
    return width == 0 ? value : line(c, value, 1 / width, -range.low / width);
}

static ty_ssa_value slope(ty_compiler *c, const ty_slope *slope, ty_triple p)
{
    ty_triple normal = surface_vector(c, TY_SURFACE_NORMAL);
    ty_ssa_value cosine = dot(c, normal, ty_unit(slope->direction));
    if (slope->point_at) {
        ty_triple away = moved(c, surface_vector(c, TY_SURFACE_WORLD), ty_negate(slope->direction));
        cosine = line(c, over(c, inner(c, normal, away), length(c, away)), -1, 0);
    }
    ty_ssa_value tilt = rescaled(c, line(c, angle_of(c, cosine), -1, 1), slope->slope_range);
    ty_ssa_value height = rescaled(c, dot(c, p, ty_unit(slope->altitude)), slope->altitude_range);
    double weight = ty_length(slope->altitude);
    weight = weight > 0 ? weight / (weight + ty_length(slope->direction)) : 0;
    ty_ssa_value value = plus_times(c, line(c, tilt, 1 - weight, 0), weight, height);
    ty_ssa_value from_one = line(c, absolute(c, line(c, value, 1, -1)), 1, -TY_PATTERN_NUDGE);
    return on_a_surface(c,
                        choose(c, from_one, number(c, 1 - TY_PATTERN_NUDGE), fraction(c, value)));
}

static ty_ssa_value incidence(ty_compiler *c)
{
    return on_a_surface(c, angle_of(c, inner(c, surface_vector(c, TY_SURFACE_NORMAL),
                                             surface_vector(c, TY_SURFACE_DIRECTION))));
}

static ty_ssa_value read_voxels(ty_compiler *c, ty_voxels voxels, ty_triple p)
{
    ty_memo *memo = ty_builder_memo(c, &(ty_voxels){.grid = voxels.grid}, sizeof voxels);
    if (!memo->derived && !c->literal && voxels.grid->values)
        memo->derived = ty_pyramid_create(c->arena, voxels.grid);
    voxels.pyramid = memo->derived;
    return ty_emit(c, (ty_instruction){.code = TY_DO_VOXELS,
                                       .operands = 3,
                                       .in = {p.x, p.y, p.z},
                                       .data = ty_builder_memo(c, &voxels, sizeof voxels)->bytes});
}

ty_ssa_value ty_emit_grid(ty_compiler *c, const ty_grid *grid, size_t order, ty_triple p)
{
    return read_voxels(c, (ty_voxels){.grid = grid, .order = (uint32_t)order}, p);
}

/* Each voxel's value stands at its centre, and holds from the outermost centres to the faces. */
static ty_ssa_value centred_grid(ty_compiler *c, const ty_grid *grid, size_t order, ty_triple p)
{
    ty_triple off_centre = moved(c, p, ty_vec(-0.5, -0.5, -0.5));
    ty_ssa_value reach = greater_size(c, greater_size(c, off_centre.x, off_centre.y), off_centre.z);
    for (int i = 0; i < 3; i++) {
        double voxel = 1 / (double)grid->size[i];
        p.at[i] =
            lesser(c, positive_part(c, line(c, p.at[i], 1, -voxel / 2)), number(c, 1 - voxel));
    }
    ty_voxels voxels = {.grid = grid, .order = (uint32_t)order, .clamped = true};
    return choose(c, line(c, reach, -1, 0.5), number(c, 0), read_voxels(c, voxels, p));
}

/* A grid that lies in its file's world. Its margin makes a smooth join with the background. */
static ty_ssa_value placed_grid(ty_compiler *c, const ty_grid *grid, size_t order, ty_triple p)
{
    ty_matrix to_cube = grid->placement->to_index;
    for (int i = 0; i < 3; i++) {
        double voxel = 1 / (double)grid->size[i];
        to_cube.row[i] = ty_scale(to_cube.row[i], voxel);
        to_cube.offset.at[i] = (to_cube.offset.at[i] + (order == 0 ? 0.5 : 0)) * voxel;
    }
    p = mapped(c, p, &to_cube);
    for (int i = 0; i < 3 && grid->placement->background > 0; i++)
        p.at[i] = lesser(c, positive_part(c, p.at[i]), number(c, 1 - 1 / (double)grid->size[i]));
    return read_voxels(c, (ty_voxels){.grid = grid, .order = (uint32_t)order, .clamped = true}, p);
}

static ty_ssa_value density_file(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    size_t order = (size_t)ty_clamp(pattern->density_file.interpolation % 10, 0, 2);
    if (ty_pattern_is_placed_grid(pattern))
        return placed_grid(c, pattern->density_file.grid, order, p);
    const ty_box *box = pattern->density_file.box;
    for (int i = 0; box && i < 3; i++) {
        double scale = 1 / ty_box_size(*box).at[i];
        p.at[i] = line(c, p.at[i], scale, -box->low.at[i] * scale);
    }
    bool centred = (c->physical || box) && order > 0;
    return (centred ? centred_grid : ty_emit_grid)(c, pattern->density_file.grid, order, p);
}

static ty_ssa_value billows(ty_compiler *c, ty_triple p)
{
    for (int i = 0; i < 3; i++)
        p.at[i] = line(c, p.at[i], 1.0 / TY_BILLOWS_PERIOD, 0);
    return ty_emit_grid(c, &ty_billows, 1, p);
}

ty_ssa_value ty_emit_distance(ty_compiler *c, const ty_distance_grid *distances, ty_triple p)
{
    for (int i = 0; i < 3; i++) {
        double side = ty_box_size(distances->box).at[i];
        p.at[i] = line(c, p.at[i], 1 / side, -distances->box.low.at[i] / side);
    }
    return line(c, ty_emit_grid(c, distances->grid, 1, p), distances->scale, -distances->scale / 2);
}

/* It reads the field's own point, which no warp has moved. */
static ty_ssa_value view_width(ty_compiler *c)
{
    c->reads_view = true;
    ty_ssa_value away = length(c, moved(c, triple(0, 1, 2), ty_negate(c->view.eye)));
    return line(c, away, c->view.spread, c->view.width);
}

static ty_ssa_value pigment_grey(ty_compiler *c, const ty_pigment *pigment, ty_triple p)
{
    ty_ssa_value channels[TY_MOST_CHANNELS];
    ty_emit_pigment(c, pigment, p, channels);
    if (pigment->pattern.kind != TY_PATTERN_IMAGE_MAP)
        return grey(c, channels);
    ty_triple warped = ty_emit_warps(c, &pigment->pattern, p);
    return times(c, grey(c, channels), ty_emit_coverage(c, pigment->pattern.picture, warped));
}

static ty_ssa_value picture_value(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    ty_ssa_value results[TY_MOST_CHANNELS];
    ty_emit_picture(c, pattern, p, results);
    return results[0];
}

static ty_ssa_value raw_value(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    switch (pattern->kind) {
    case TY_PATTERN_BOZO:
    case TY_PATTERN_BUMPS:
    case TY_PATTERN_SPOTTED: return noise(c, pattern, p);
    case TY_PATTERN_DENTS: return power(c, noise(c, pattern, p), 3);
    case TY_PATTERN_WRINKLES:
        return line(c, fractal_noise(c, pattern, TY_NOISE_WRINKLES, 10, p), 0.5, 0);
    case TY_PATTERN_GRANITE:
        return fractal_noise(c, pattern, TY_NOISE_GRANITE, 6, scaled(c, p, number(c, 4)));
    case TY_PATTERN_AGATE: return agate(c, pattern, p);
    case TY_PATTERN_MARBLE: return stirred(c, pattern, p, p.x, pattern->turbulence.amount.x);
    case TY_PATTERN_WOOD: return wood(c, pattern, p);
    case TY_PATTERN_SPIRAL1:
    case TY_PATTERN_SPIRAL2: return spiral(c, pattern, p);
    case TY_PATTERN_GRADIENT: return dot(c, p, ty_unit(pattern->gradient));
    case TY_PATTERN_FUNCTION: return ty_emit_function_at(c, pattern->function, p);
    case TY_PATTERN_SPHERICAL: return falloff(c, length(c, p));
    case TY_PATTERN_CYLINDRICAL: return falloff(c, hypotenuse(c, p.x, p.z));
    case TY_PATTERN_PLANAR: return falloff(c, absolute(c, p.y));
    case TY_PATTERN_BOXED: return falloff(c, greater_size(c, greater_size(c, p.x, p.y), p.z));
    case TY_PATTERN_ONION: return fraction(c, length(c, p));
    case TY_PATTERN_LEOPARD: return unary(c, TY_OP_SQUARE, mean_of(c, TY_OP_SIN, p));
    case TY_PATTERN_RADIAL: return radial(c, p);
    case TY_PATTERN_QUILTED: return mean_of(c, TY_OP_ABS, ty_emit_quilt(c, pattern, p));
    case TY_PATTERN_RIPPLES:
    case TY_PATTERN_WAVES: return waves(c, pattern, p);
    case TY_PATTERN_PIGMENT: return pigment_grey(c, pattern->pigment, p);
    case TY_PATTERN_IMAGE:
    case TY_PATTERN_MATERIAL_MAP: return picture_value(c, pattern, p);
    case TY_PATTERN_AOI: return incidence(c);
    case TY_PATTERN_SLOPE: return slope(c, &pattern->slope, p);
    case TY_PATTERN_DENSITY_FILE: return density_file(c, pattern, p);
    case TY_PATTERN_BILLOWS: return billows(c, p);
    case TY_PATTERN_SIGNED_DISTANCE:
        return line(c, ty_emit_distance(c, pattern->signed_distance, p), -1, 0);
    case TY_PATTERN_VIEW_WIDTH: return view_width(c);
    case TY_PATTERN_CELLS: return ty_emit_cells(c, p);
    case TY_PATTERN_CRACKLE: return ty_emit_crackle(c, pattern, p);
    case TY_PATTERN_JULIA:
    case TY_PATTERN_MAGNET:
    case TY_PATTERN_MANDEL: return ty_emit_fractal(c, pattern, p);
    case TY_PATTERN_PAVEMENT:
    case TY_PATTERN_TILING: return ty_emit_tiles(c, pattern, p);
    case TY_PATTERN_BRICK:
    case TY_PATTERN_CHECKER:
    case TY_PATTERN_CUBIC:
    case TY_PATTERN_HEXAGON:
    case TY_PATTERN_OBJECT:
    case TY_PATTERN_SQUARE:
    case TY_PATTERN_TRIANGULAR: return ty_emit_block(c, pattern, p);
    case TY_PATTERN_PLAIN:
    case TY_PATTERN_AVERAGE:
    case TY_PATTERN_UV_MAPPING: return number(c, 0);
    case TY_PATTERN_IMAGE_MAP:
    case TY_PATTERN_BUMP_MAP:
    case TY_PATTERN_USER_DEFINED:
    case TY_PATTERN_FACETS:
    case TY_PATTERN_COUNT: break;
    }
    ty_fail(c->arena->errors, TY_NOWHERE, "Tyndall cannot use '%s' as a pattern",
            ty_pattern_name(pattern->kind));
}

static ty_ssa_value wrapped(ty_compiler *c, const ty_pattern *pattern, ty_ssa_value value)
{
    ty_wrapping wrapping = pattern->kind == TY_PATTERN_FUNCTION   ? TY_WRAP_FUNCTION
                           : pattern->kind == TY_PATTERN_GRADIENT ? TY_WRAP_GRADIENT
                                                                  : TY_WRAP_PLAIN;
    double frequency = pattern->frequency, phase = pattern->phase;
    double limit = wrapping != TY_WRAP_PLAIN ? 1
                   : frequency == 0          ? INFINITY
                                             : TY_WRAP_PERIOD - 1e-6;
    ty_bounds known = ty_known_bounds(c, value);
    if (known.low >= 0 && known.high <= limit && (frequency == 0 || (frequency == 1 && phase == 0)))
        return value;
    return ty_emit(c, (ty_instruction){.code = TY_DO_WRAP,
                                       .operands = 1,
                                       .in = {value},
                                       .k = {frequency, phase, wrapping}});
}

static ty_ssa_value shaped(ty_compiler *c, const ty_pattern *pattern, ty_ssa_value v)
{
    switch (pattern->wave) {
    case TY_WAVE_RAW:
    case TY_WAVE_RAMP: return v;
    case TY_WAVE_TRIANGLE: return triangle(c, v);
    case TY_WAVE_SINE: return line(c, sine(c, v), 0.5, 0.5);
    case TY_WAVE_SCALLOP: return absolute(c, sine(c, line(c, v, 0.5, 0)));
    case TY_WAVE_CUBIC: return times(c, unary(c, TY_OP_SQUARE, v), line(c, v, -2, 3));
    case TY_WAVE_POLY: return power(c, v, pattern->wave_exponent);
    }
    return v;
}

bool ty_emit_is_unwrapped(const ty_compiler *c, const ty_pattern *pattern)
{
    bool grid = pattern->kind == TY_PATTERN_DENSITY_FILE;
    bool beyond_pov_ray =
        grid && (pattern->density_file.box || ty_pattern_is_placed_grid(pattern) ||
                 pattern->density_file.grid->excess > 0);
    return (beyond_pov_ray || (c->physical && (grid || pattern->kind == TY_PATTERN_FUNCTION))) &&
           (pattern->frequency == 0 || (pattern->frequency == 1 && pattern->phase == 0));
}

ty_ssa_value ty_emit_pattern(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    ty_builder_descend(c, TY_LARGE_FRAME);
    ty_ssa_value value = raw_value(c, pattern, p);
    ty_builder_ascend(c, TY_LARGE_FRAME);
    if (pattern->kind == TY_PATTERN_MATERIAL_MAP || pattern->wave == TY_WAVE_RAW)
        return value;
    if (!ty_emit_is_unwrapped(c, pattern))
        return shaped(c, pattern, wrapped(c, pattern, value));
    return shaped(c, pattern,
                  pattern->wave == TY_WAVE_CUBIC ? ty_emit_saturate(c, value)
                                                 : positive_part(c, ty_emit_defined(c, value)));
}
