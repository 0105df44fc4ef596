/* Sorting keeps each live walk whole, with its ray and its flight. */
#include "../../unit.h"

#include "base/random.h"
#include "render/walk/wavefront.h"

typedef void sorter(ty_wavefront *front);
extern sorter ty_walks_sort_none, ty_walks_sort_avx2, ty_walks_sort_avx512, ty_walks_sort_neon;

enum { VOLUMES = 3 };

/* What a walk holds follows from its number. */
static bool is_live(int number)
{
    return ty_mix((uint64_t)number) % 4 != 0;
}

static int end_of(int number)
{
    return (int)(ty_mix((uint64_t)number) / 4 % (VOLUMES + 2)) + TY_FLIGHT_HITS;
}

static void set_walk(ty_wavefront *front, int number)
{
    int i = number / TY_LANES, lane = number % TY_LANES;
    ty_nodes_set(&front->rays[i].origin, lane, ty_vec(number, 1e-9 * number, 1e9 + number));
    front->rays[i].direction.at[0][lane] = (float)number;
    front->rays[i].hidden[lane] = number;
    front->walks[i].weight.at[1][lane] = is_live(number) ? (float)number + 1 : 0;
    front->walks[i].number[lane] = front->walks[i].surface_group[lane] = number;
    front->flights[i].distance[lane] = (float)number;
    front->flights[i].end[lane] = end_of(number);
    front->flights[i].hit[lane] = number % 3;
    front->flights[i].simple.leaf[lane] = number;
}

/* Returns the number of the walk at a place. */
static int check_walk(const ty_wavefront *front, int place)
{
    int i = place / TY_LANES, lane = place % TY_LANES, number = front->walks[i].number[lane];
    ty_vec3 origin = ty_nodes_get(&front->rays[i].origin, lane);
    assert_true(origin.x == number && origin.y == 1e-9 * number && origin.z == 1e9 + number);
    assert_true(front->rays[i].direction.at[0][lane] == (float)number);
    assert_int_equal(front->rays[i].hidden[lane], number);
    assert_true(front->walks[i].weight.at[1][lane] == (float)number + 1);
    assert_int_equal(front->walks[i].surface_group[lane], number);
    assert_true(front->flights[i].distance[lane] == (float)number);
    assert_int_equal(front->flights[i].end[lane], end_of(number));
    assert_int_equal(front->flights[i].simple.leaf[lane], number);
    assert_int_equal(front->flights[i].simple.unsure >> lane & 1, number % 3 > 0);
    return number;
}

static void check_sort(ty_wavefront *front, sorter *sort, int packets)
{
    int live = 0, changes = 0;
    bool seen[TY_STREAM_RAYS] = {0};
    front->count = (size_t)packets;
    for (int number = 0; number < packets * TY_LANES; number++) {
        set_walk(front, number);
        live += is_live(number);
    }
    sort(front);
    assert_int_equal(front->count, (live + TY_LANES - 1) / TY_LANES);
    for (int place = 0, last = 0; place < live; place++) {
        int number = check_walk(front, place);
        assert_false(seen[number]);
        seen[number] = true;
        changes += place > 0 && end_of(number) != end_of(last);
        last = number;
    }
    assert_in_range(changes, 0, VOLUMES + 1);
    for (int place = live; place % TY_LANES != 0; place++)
        assert_true(front->walks[place / TY_LANES].weight.at[1][place % TY_LANES] == 0);
}

static void walks_with_the_same_end_come_together(void **state)
{
    ty_volumes volumes = {0};
    for (int i = 0; i < VOLUMES; i++)
        TY_PUSH(*state, volumes.list) = (ty_volume){0};
    ty_wavefront *front = TY_NEW(*state, ty_wavefront);
    front->scene = &(ty_stream_scene){.volumes = &volumes};
    ty_wavefront_use(front, front->sets);
    for (ty_simd simd = TY_SIMD_NONE; simd < TY_SIMD_COUNT; simd++)
        for (int packets = TY_STREAM_PACKETS; packets >= 0 && ty_simd_available(simd); packets--)
            check_sort(front, TY_PICK_KERNELS(ty_walks_sort, simd), packets);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(walks_with_the_same_end_come_together)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
