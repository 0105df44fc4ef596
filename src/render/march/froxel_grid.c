#include "render/march/froxel_grid.h"

#include "render/march/pixel_error.h"

/* A column whose reading may be wrong by more than this many tolerances does not serve. Nor do
 * columns that differ by `most_contrast`, unless the media have high frequencies. */
static const float most_error = 2, most_contrast = 6;

/* A thread keeps the froxels of this many columns; the screen cache keeps their ends for longer. */
enum { KEPT_ROWS = 16, KEPT_ACROSS = 32 };

typedef struct kept_column {
    uint32_t path;
    double x, y; /* In the picture. */
    ty_froxel_column column;
} kept_column;

struct ty_froxel_grid {
    ty_march_thread *thread;
    kept_column kept[KEPT_ROWS][KEPT_ACROSS];
    size_t readings;
};

ty_froxel_grid *ty_froxel_grid_create(ty_march_thread *thread)
{
    ty_froxel_grid *grid = TY_NEW(&thread->worker->persistent, ty_froxel_grid);
    grid->thread = thread;
    return grid;
}

static kept_column *place_for(ty_froxel_grid *grid, uint32_t path, double x, double y)
{
    double spacing = grid->thread->marcher->spacing;
    size_t row = (size_t)(y / spacing + TY_NODE_BUFFER_SIZE) + 3 * (size_t)path;
    return &grid->kept[row % KEPT_ROWS][(size_t)(x / spacing + TY_NODE_BUFFER_SIZE) % KEPT_ACROSS];
}

ty_march_result ty_froxel_grid_march(ty_froxel_grid *grid, const ty_segment *segment)
{
    kept_column *kept = place_for(grid, segment->path, segment->x, segment->y);
    kept->path = segment->path;
    kept->x = segment->x;
    kept->y = segment->y;
    ty_march_query query = ty_camera_query(grid->thread->marcher, segment);
    query.column = &kept->column;
    ty_march_result result = ty_march(grid->thread, &query);
    if (ty_rgb_peak(result.integral.transmittance) > 0)
        result.lengths.low = ty_froxel_column_settled(&kept->column, (float)query.tolerance);
    return result;
}

/* What a node's column says of a segment on the same path. */
static ty_froxel_reading read_node(ty_froxel_grid *grid, const ty_screen_corner *corner,
                                   const ty_segment *segment)
{
    const ty_screen_node *node = corner->node;
    if (segment->length >= node->lengths.low) {
        double beyond = segment->length <= node->lengths.high
                            ? 0
                            : (segment->length - node->lengths.high) /
                                  (node->lengths.high - corner->ray->length);
        double tolerance = grid->thread->marcher->media->sampling.tolerance;
        return (ty_froxel_reading){ty_node_integral(&node->values), (float)(beyond * tolerance)};
    }
    kept_column *kept = place_for(grid, segment->path, corner->x, corner->y);
    if (kept->path != segment->path || kept->x != corner->x || kept->y != corner->y) {
        ty_segment own = *segment;
        own.ray = corner->ray->ray;
        own.length = corner->ray->length;
        own.weight = 1;
        own.x = corner->x;
        own.y = corner->y;
        ty_froxel_grid_march(grid, &own);
    }
    return ty_froxel_column_read(&kept->column, segment->length);
}

/* Each column counts by its nearness, and by how sure it is. */
bool ty_froxel_grid_read(ty_froxel_grid *grid, ty_screen_cache *cache, const ty_segment *segment,
                         ty_segment_radiance *integral)
{
    ty_screen_corner corners[4];
    if (!ty_screen_cache_corners(cache, segment, corners))
        return false;
    float tolerance = (float)grid->thread->marcher->media->sampling.tolerance, total = 0;
    ty_segment_radiance sum = {0}, first = {0};
    for (const ty_screen_corner *corner = corners; corner < corners + 4; corner++) {
        if (corner->weight == 0)
            continue;
        ty_froxel_reading reading = read_node(grid, corner, segment);
        float error_ratio = reading.error / (most_error * tolerance);
        if (!(error_ratio < 1))
            continue;
        first = total > 0 ? first : reading.integral;
        if (!corner->node->high_frequency &&
            ty_pixel_change(&first, &reading.integral) > most_contrast * tolerance)
            return false;
        float weight = corner->weight * (1 - error_ratio) * (1 - error_ratio);
        sum.radiance = ty_rgb_step(sum.radiance, reading.integral.radiance, weight);
        sum.transmittance = ty_rgb_step(sum.transmittance, reading.integral.transmittance, weight);
        total += weight;
    }
    if (!(total > 1e-6f))
        return false;
    *integral = (ty_segment_radiance){ty_rgb_scale(sum.radiance, 1 / total),
                                      ty_rgb_scale(sum.transmittance, 1 / total)};
    grid->readings++;
    return true;
}

void ty_froxel_grid_report(const ty_froxel_grid *grid, ty_stats *stats)
{
    ty_stats_add(stats, (ty_stat){"march", "segments read from froxels", TY_STAT_COUNT,
                                  (double)grid->readings});
}
