#include "render/volumes/voxel_distance.h"

/* The distance is counted in blocks of 2 by 2 by 2 voxels, up to this. */
enum { FARTHEST_BLOCK = 255 };

/* The distances of one level's blocks, which have a border of one all round. */
typedef struct distance_map {
    const ty_voxel_grid *grid;
    const ty_voxel_level *level;
    int size[3];
    uint8_t *blocks;
} distance_map;

/* One plane of a map's blocks, counted from the first within the border. */
typedef struct plane {
    const distance_map *map;
    int z;
} plane;

/* A block's voxels are four pairs along y, which lie so far from its first. */
static const size_t pairs[] = {0, TY_VOXEL_BRICK, TY_VOXEL_BRICK *TY_VOXEL_BRICK,
                               TY_VOXEL_BRICK *(TY_VOXEL_BRICK + 1)};

typedef uint32_t voxel_pair __attribute__((may_alias));

static void find_filled_blocks(void *context, size_t number, ty_worker *worker)
{
    (void)worker;
    const plane own = ((const plane *)context)[number];
    const distance_map map = *own.map;
    for (int x = 0; x < map.size[0] - 2; x++) {
        uint8_t *row = map.blocks + ty_voxel_index(map.size, x + 1, 1, own.z + 1);
        const ty_voxel *stack = map.grid->voxels + ty_voxel_column(map.level, 2 * x, 2 * own.z);
        for (int y = 0; y < map.size[1] - 2; y++) {
            uint32_t any = 0;
#pragma GCC unroll 4
            for (size_t i = 0; i < TY_COUNT(pairs); i++)
                any |= *(const voxel_pair *)(stack + ty_voxel_in_column(2 * y) + pairs[i]);
            row[y] = any != 0 ? 0 : FARTHEST_BLOCK;
        }
    }
}

/* Lowers each block to one more than its neighbour at an offset. */
static void reach_from(uint8_t *restrict blocks, const uint8_t *restrict neighbours, size_t count)
{
    TY_VECTORISE
    for (size_t i = 0; i < count; i++)
        blocks[i] = neighbours[i] < blocks[i] ? (uint8_t)(neighbours[i] + 1) : blocks[i];
}

/* One pass of the chessboard distance transform (Rosenfeld and Pfaltz 1966), forwards or backwards,
 * over blocks that have a border of one all round. */
static void spread_distances(uint8_t *blocks, const int size[3], int sign)
{
    ptrdiff_t row = size[1], plane = row * size[0];
    for (int k = 1; k < size[2] - 1; k++) {
        uint8_t *first = blocks + (sign > 0 ? k : size[2] - 1 - k) * plane;
        for (int i = 0; i < 9; i++)
            reach_from(first + row + 1, first - sign * plane + i / 3 * row + i % 3,
                       (size_t)(plane - 2 * row - 2));
        for (int j = 1; j < size[0] - 1; j++) {
            uint8_t *own =
                first + (sign > 0 ? j : size[0] - 1 - j) * row + (sign > 0 ? 1 : row - 2);
            int last = FARTHEST_BLOCK;
            for (int y = 1; y < row - 1; y++, own += sign) {
                const uint8_t *beside = own - sign * row;
                last = beside[-1] < last ? beside[-1] : last;
                last = beside[0] < last ? beside[0] : last;
                last = beside[1] < last ? beside[1] : last;
                last = *own = (uint8_t)(last < *own ? last + 1 : *own);
            }
        }
    }
}

static void find_distances(void *context, size_t number, ty_worker *worker)
{
    (void)worker;
    const distance_map *map = &((const distance_map *)context)[number];
    spread_distances(map->blocks, map->size, 1);
    spread_distances(map->blocks, map->size, -1);
}

/* A block that touches a filled one keeps its zeros. */
static void store_column(const uint8_t *distances, int count, ty_voxel *stack)
{
    for (int y = 0; y < count; y++) {
        if (distances[y] <= 1)
            continue;
        uint32_t both = ty_voxel_of((float)(2 - 2 * distances[y])) * 0x10001u;
#pragma GCC unroll 4
        for (size_t i = 0; i < TY_COUNT(pairs); i++)
            *(voxel_pair *)(stack + ty_voxel_in_column(2 * y) + pairs[i]) = both;
    }
}

static void store_distances(void *context, size_t number, ty_worker *worker)
{
    (void)worker;
    const plane *own = &((const plane *)context)[number];
    const distance_map *map = own->map;
    for (size_t array = 0; array < ty_voxel_arrays(map->grid); array++)
        for (int x = 0; x < map->size[0] - 2; x++)
            store_column(map->blocks + ty_voxel_index(map->size, x + 1, 1, own->z + 1),
                         map->size[1] - 2,
                         map->grid->voxels + array * map->grid->count +
                             ty_voxel_column(map->level, 2 * x, 2 * own->z));
}

static distance_map map_for(ty_arena *arena, const ty_voxel_grid *grid, const ty_voxel_level *level)
{
    distance_map map = {grid, .level = level};
    for (int axis = 0; axis < 3; axis++)
        map.size[axis] = level->size[axis] / 2 + 2;
    size_t count = ty_voxel_count(map.size);
    map.blocks = memset(ty_arena_reserve(arena, count, 1), FARTHEST_BLOCK, count);
    return map;
}

void ty_voxel_grids_mark_empty_space(ty_arena *arena, ty_pool *pool, ty_voxel_grids grids)
{
    ty_arena *work = ty_arena_nest(arena);
    TY_LIST(distance_map) maps = {0};
    TY_LIST(plane) planes = {0};
    for (size_t i = 0; i < grids.count; i++)
        for (size_t level = 0; level < grids.items[i]->levels.count; level++)
            TY_PUSH(work, maps) =
                map_for(work, grids.items[i], &grids.items[i]->levels.items[level]);
    for (const distance_map *map = maps.items; map < TY_END(maps); map++)
        for (int z = 0; z < map->size[2] - 2; z++)
            TY_PUSH(work, planes) = (plane){map, z};
    ty_pool_run(pool, planes.count, find_filled_blocks, planes.items);
    ty_pool_run(pool, maps.count, find_distances, maps.items);
    ty_pool_run(pool, planes.count, store_distances, planes.items);
    ty_arena_free(work);
}
