/* Sparse grids against the plain voxels. */
#include "../unit.h"

#include "base/random.h"
#include "field/field.h"
#include "grid/grid.h"
#include "image/half.h"

/* Odd, and just large enough to be kept sparse. */
static const size_t size[3] = {301, 259, 227};

static float voxel(size_t x, size_t y, size_t z)
{
    bool filled = x < 21 || (x > 270 && y > 100 && z % 64 < 19);
    return filled ? (float)(ty_mix((x * 1000 + y) * 1000 + z) % 256) / 100 : 0;
}

static bool holds(void *context, const size_t corner[3])
{
    return context || corner[0] < 21 || (corner[0] + TY_GRID_TILE > 270 && corner[2] % 64 < 19);
}

static void fill(void *context, const size_t corner[3], float *tile, ty_arena *scratch)
{
    (void)context, (void)scratch;
    for (size_t z = corner[2]; z < corner[2] + TY_GRID_TILE; z++)
        for (size_t y = corner[1]; y < corner[1] + TY_GRID_TILE; y++)
            for (size_t x = corner[0]; x < corner[0] + TY_GRID_TILE; x++)
                *tile++ = voxel(x, y, z);
}

static const ty_field *field_of(ty_compiler *compiler, const ty_grid *grid, int interpolation,
                                ty_arena *arena)
{
    ty_pattern *pattern = TY_NEW(arena, ty_pattern);
    *pattern = ty_pattern_default();
    ty_pattern_choose(pattern, TY_PATTERN_DENSITY_FILE);
    pattern->density_file.grid = grid;
    pattern->density_file.interpolation = interpolation;
    return ty_field_of_function(compiler, ty_function_of_pattern(arena, pattern), NULL);
}

static void compare(const ty_field *sparse, const ty_field *dense)
{
    enum { COUNT = 4096 };
    static double x[COUNT], y[COUNT], z[COUNT];
    static float batch[COUNT];
    ty_rng rng = ty_rng_seed(1);
    for (size_t i = 0; i < COUNT; i++) {
        x[i] = fmod(ty_rng_between(&rng, 0.85, 1.17), 1.04) - 0.02;
        y[i] = ty_rng_between(&rng, -0.02, 1.02), z[i] = ty_rng_between(&rng, -0.02, 1.02);
    }
    ty_field_batch(sparse, &(ty_points){x, y, z, .count = COUNT}, (float *const[]){batch});
    size_t above_one = 0;
    for (size_t i = 0; i < COUNT; i++) {
        ty_vec3 point = ty_vec(x[i], y[i], z[i]),
                reach = ty_scale(ty_vec(1, 1, 1), pow(0.5, (double)(2 + i % 10)));
        double value = ty_field_value(dense, point);
        ty_range bounds;
        ty_field_bound(sparse, (ty_box){ty_sub(point, reach), ty_add(point, reach)}, &bounds);
        assert_true(ty_field_value(sparse, point) == value);
        assert_float_equal(batch[i], value, 1e-5);
        assert_true(bounds.low <= value && value <= bounds.high);
        above_one += value > 1;
    }
    assert_true(above_one > COUNT / 20);
    ty_range bounds;
    ty_field_bound(sparse, (ty_box){ty_vec(0.3, 0, 0), ty_vec(0.6, 1, 1)}, &bounds);
    assert_true(bounds.high == 0);
}

static void reads_as_the_dense_one_does(void **state)
{
    ty_grid_source source = {{size[0], size[1], size[2]}, .holds = holds, .fill = fill};
    const ty_grid *sparse = ty_grid_make(*state, &source, NULL);
    source.context = &source;
    const ty_grid *dense = ty_grid_make(*state, &source, NULL);
    assert_true(!sparse->values && dense->values);
    assert_float_equal(sparse->excess, 1.55, 1e-6);
    for (ty_simd simd = 0; simd < TY_SIMD_COUNT; simd++) {
        if (!ty_simd_available(simd))
            continue;
        ty_compiler *compiler = ty_compiler_create(*state, (ty_field_settings){2, 10, simd});
        for (int interpolation = 0; interpolation <= 2; interpolation++)
            compare(field_of(compiler, sparse, interpolation, *state),
                    field_of(compiler, dense, interpolation, *state));
    }
}

/* Cubes of each width in a background, and tiles of noise across the corner where they meet. */
static ty_grid placed_grid(ty_arena *arena, ty_rng *rng, const ty_grid_placement *placement)
{
    ty_grid grid = {
        .size = {700, 700, 700}, .start = {507, 509, 510}, .excess = 2, .placement = placement};
    grid.sparse = ty_sparse_create(arena, (size_t[]){1207, 1209, 1210}, placement->background);
    ty_sparse_set(arena, &grid.sparse, (size_t[]){512, 512, 512}, 512,
                  (ty_cube){.low = 2, .high = 2});
    ty_sparse_set(arena, &grid.sparse, (size_t[]){1024, 960, 960}, 64,
                  (ty_cube){.low = 3, .high = 3});
    for (size_t i = 0; i < 40; i++) {
        float tile[TY_GRID_TILE_VOXELS];
        for (size_t j = 0; j < TY_GRID_TILE_VOXELS; j++)
            tile[j] = (float)ty_max(ty_rng_between(rng, -1, 3), (double)(i % 2));
        size_t corner[3] = {1008, 1008, 1008};
        for (int axis = 0; axis < 3; axis++)
            corner[axis] += TY_GRID_TILE * (size_t)ty_rng_between(rng, 0, 4);
        ty_sparse_set(arena, &grid.sparse, corner, TY_GRID_TILE, ty_tile_pack(arena, tile));
        for (size_t j = 0; j < TY_GRID_TILE_VOXELS; j++)
            assert_true(tile[j] == ty_grid_at(&grid, corner[0] - 507 + j % 8,
                                              corner[1] - 509 + j / 8 % 8,
                                              corner[2] - 510 + j / 64));
    }
    ty_sparse_finish(&grid.sparse);
    return grid;
}

static void compare_with_points(const ty_field *field, ty_rng *rng)
{
    enum { COUNT = 1024 };
    static double x[COUNT], y[COUNT], z[COUNT];
    static float batch[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        double reach = i % 4 == 0 ? 400 : 20;
        x[i] = 510 + ty_rng_between(rng, -reach, reach);
        y[i] = 510 + ty_rng_between(rng, -reach, reach);
        z[i] = 510 + ty_rng_between(rng, -reach, reach);
    }
    ty_field_batch(field, &(ty_points){x, y, z, .count = COUNT}, (float *const[]){batch});
    for (size_t i = 0; i < COUNT; i++) {
        ty_vec3 point = ty_vec(x[i], y[i], z[i]);
        double value = ty_field_value(field, point), reach = pow(2, (double)(i % 13) - 2);
        ty_box box = {point, point};
        for (int axis = 0; axis < 3; axis++) {
            box.low.at[axis] -= ty_rng_between(rng, 0, reach);
            box.high.at[axis] += ty_rng_between(rng, 0, reach);
        }
        ty_range bounds;
        ty_field_bound(field, box, &bounds);
        assert_float_equal(batch[i], value, 1e-5);
        assert_true(bounds.low <= value && value <= bounds.high);
    }
}

static void batches_and_bounds_of_a_placed_grid_agree_with_points(void **state)
{
    ty_rng rng = ty_rng_seed(2);
    for (int i = 0; i < 2; i++) {
        ty_grid_placement placement = {ty_transform_identity().forward, .background = 0.25f * i};
        ty_grid grid = placed_grid(*state, &rng, &placement);
        for (ty_simd simd = 0; simd < TY_SIMD_COUNT; simd++) {
            ty_field_settings settings = {2, 10, simd};
            for (int order = 0; order <= 2 && ty_simd_available(simd); order++)
                compare_with_points(
                    field_of(ty_compiler_create(*state, settings), &grid, order, *state), &rng);
        }
        ty_range inner =
            ty_sparse_bound(&grid.sparse, (size_t[]){520, 520, 600}, (size_t[]){950, 950, 950});
        assert_true(inner.low == 2 && inner.high == 2);
    }
}

static void every_half_float_comes_back(void **state)
{
    (void)state;
    for (uint16_t half = 0; half < 0x7c00; half++) {
        float value =
            half < 1024 ? ldexpf(half, -24) : ldexpf(1024 + half % 1024, half / 1024 - 25);
        assert_true(ty_half_to_float(half) == value && ty_half_to_float(half | 0x8000) == -value);
        assert_int_equal(ty_half_from_float(value * 0.9998f), half);
    }
    assert_true(isinf(ty_half_to_float(0x7c00)) && isnan(ty_half_to_float(0x7e00)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(reads_as_the_dense_one_does),
        ARENA_TEST(batches_and_bounds_of_a_placed_grid_agree_with_points),
        cmocka_unit_test(every_half_float_comes_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
