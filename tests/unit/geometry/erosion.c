/* Eroded land drains, has valleys, and keeps its edge and its large shapes. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/random.h"
#include "geometry/drainage.h"
#include "geometry/erosion.h"

enum { COLUMNS = 131, ROWS = 97, COUNT = COLUMNS * ROWS };

static ty_error_context errors;
static ty_arena arena = {.errors = &errors};

static bool is_edge(size_t at)
{
    return at < COLUMNS || at >= COUNT - COLUMNS || (at + 1) % COLUMNS < 2;
}

/* A smooth hill, up to 1 high, with a shallow crater. */
static ty_elevations hill(double amount)
{
    ty_elevations land = {TY_NEW_ARRAY(&arena, float, COUNT), COLUMNS, ROWS};
    for (int z = 0; z < ROWS; z++)
        for (int x = 0; x < COLUMNS; x++) {
            double rise = sin(TY_PI * x / (COLUMNS - 1)) * sin(TY_PI * z / (ROWS - 1));
            land.heights[z * COLUMNS + x] = (float)(1 - fabs(rise / 0.9 - 1));
        }
    ty_pool *pool = ty_pool_create(&arena, 1);
    ty_erode(&arena, pool, &land, &(ty_erosion){amount, 5});
    ty_pool_free(pool);
    return land;
}

/* The number of points from which water cannot reach the edge without rising. */
static int undrained(const ty_elevations *land)
{
    size_t *stack = TY_NEW_ARRAY(&arena, size_t, COUNT), depth = 0;
    bool *drains = TY_NEW_ARRAY(&arena, bool, COUNT);
    for (size_t at = 0; at < COUNT; at++)
        if (is_edge(at))
            drains[stack[depth++] = at] = true;
    int left = COUNT;
    for (; depth > 0; left--) {
        size_t at = stack[--depth];
        for (size_t way = 0; way < 9; way++) {
            size_t other = at + way / 3 * COLUMNS + way % 3 - COLUMNS - 1;
            if (other < COUNT && !drains[other] && land->heights[other] >= land->heights[at])
                drains[stack[depth++] = other] = true;
        }
    }
    return left;
}

static void every_point_drains(void **state)
{
    (void)state;
    ty_elevations before = hill(0), after = hill(1);
    assert_true(undrained(&before) > 100);
    assert_int_equal(undrained(&after), 0);
}

static void the_edge_and_the_range_stay(void **state)
{
    (void)state;
    ty_elevations before = hill(0), after = hill(4);
    ty_range range = ty_elevations_range(&before);
    for (size_t at = 0; at < COUNT; at++) {
        assert_true(after.heights[at] >= range.low && after.heights[at] <= range.high);
        assert_true(!is_edge(at) || after.heights[at] == before.heights[at]);
    }
}

/* Each ninth of the land keeps its mean height to 5% of the hill's, but not its own heights. */
static void valleys_are_cut_into_the_same_shape(void **state)
{
    (void)state;
    ty_elevations before = hill(0), after = hill(1);
    double sums[9] = {0}, deepest = 0;
    for (size_t at = 0; at < COUNT; at++) {
        double change = after.heights[at] - before.heights[at];
        sums[at / COLUMNS * 3 / ROWS * 3 + at % COLUMNS * 3 / COLUMNS] += change;
        deepest = ty_min(change, deepest);
    }
    for (int i = 0; i < 9; i++)
        assert_true(fabs(sums[i]) * 9 / COUNT < 0.05);
    assert_true(deepest < -0.05);
}

/* A rough slope that is large enough for several strips, so that streams cross their borders. */
static ty_elevations rough_slope(void)
{
    ty_elevations land = ty_elevations_create(&arena, NULL, 300, 230);
    ty_rng rng = ty_rng_seed(1);
    for (size_t z = 0; z < land.rows; z++)
        for (size_t x = 0; x < land.columns; x++)
            ty_elevations_row(&land, z)[x] =
                (float)(fabs((double)z - 100) + ty_rng_between(&rng, 0, 2));
    assert_true(ty_strip_count(&land) >= 4);
    return land;
}

static size_t receiver_of(const ty_elevations *land, const ty_drainage *drainage, size_t at)
{
    return ty_neighbour(land, at, drainage->ways[at]);
}

static void list_upstream(const ty_elevations *land, const ty_drainage *drainage,
                          ty_flow_order order, bool *is_listed)
{
    for (size_t i = order.count; i-- > 0;) {
        size_t at = order.points[i];
        assert_false(is_listed[at]);
        is_listed[at] = true;
        assert_true(is_listed[receiver_of(land, drainage, at)]);
    }
}

static void strips_gather_the_water_that_each_drop_would_bring(void **state)
{
    (void)state;
    ty_elevations land = rough_slope();
    ty_pool *pool = ty_pool_create(&arena, 3);
    ty_drainage drainage = ty_drainage_create(&arena, pool, &land);
    ty_drainage_route(&drainage, pool, &land, 7);
    ty_pool_free(pool);
    size_t count = ty_elevations_size(&land), listed = drainage.rivers.count;
    float *drops = TY_NEW_ARRAY(&arena, float, count);
    for (size_t spring = 0; spring < count; spring++) {
        size_t at = spring;
        for (drops[at]++; drainage.ways[at] != TY_NO_WAY; drops[at]++) {
            assert_true(land.heights[receiver_of(&land, &drainage, at)] < land.heights[at]);
            at = receiver_of(&land, &drainage, at);
        }
    }
    assert_memory_equal(drops, drainage.areas, count * sizeof(float));

    bool *rivers = TY_NEW_ARRAY(&arena, bool, count);
    list_upstream(&land, &drainage, drainage.rivers, rivers);
    for (size_t i = 0; i < ty_strip_count(&land); i++) {
        list_upstream(&land, &drainage, drainage.strips[i],
                      ty_arena_copy(&arena, rivers, count, sizeof *rivers));
        listed += drainage.strips[i].count;
    }
    assert_true(drainage.rivers.count > 0 && listed == count);
}

static void threads_change_no_bit(void **state)
{
    (void)state;
    ty_elevations lands[2] = {rough_slope(), rough_slope()};
    for (size_t i = 0; i < 2; i++) {
        ty_pool *pool = ty_pool_create(&arena, 1 + 4 * i);
        ty_erode(&arena, pool, &lands[i], &(ty_erosion){1, 500});
        ty_pool_free(pool);
    }
    assert_memory_equal(lands[0].heights, lands[1].heights,
                        ty_elevations_size(lands) * sizeof(float));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_point_drains),
        cmocka_unit_test(the_edge_and_the_range_stay),
        cmocka_unit_test(valleys_are_cut_into_the_same_shape),
        cmocka_unit_test(strips_gather_the_water_that_each_drop_would_bring),
        cmocka_unit_test(threads_change_no_bit),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ty_arena_free(&arena);
    return failures;
}
