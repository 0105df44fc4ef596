#include "render/march/froxel_grid.h"

#include "render/march/froxel_column.h"
#include "render/march/screen_cache.h"

/* At the usual tolerance: the columns across a picture, the most pixels between them, and how much
 * more error than the tolerance the tables and light grids may have. */
static const double columns_across = 320, widest_column = 4, laxity = 1.6;

/* A light grid's cells are at least this many columns wide. */
static const double finest_light = 1;

/* A column that leaves a segment in more doubt than this many tolerances does not serve it. Nor do
 * columns that differ by `most_contrast`, unless the media are intricate. */
static const float most_doubt = 2, most_contrast = 6;

/* A thread keeps the froxels of this many columns; the lattice keeps their ends for longer. */
enum { KEPT_ROWS = 16, KEPT_ACROSS = 32 };

typedef struct kept_column {
    uint32_t path;
    double x, y; /* In the picture. */
    ty_froxel_column column;
} kept_column;

struct ty_froxel_grid {
    kept_column kept[KEPT_ROWS][KEPT_ACROSS];
    ty_froxel_column spare;
    size_t readings, strays;
};

void ty_froxel_configure(ty_media *media)
{
    const ty_render_options *options = &media->scene->options;
    media->froxel_width =
        ty_min(ty_max(options->width, options->height) / columns_across, widest_column) *
        sqrt(options->tolerance / TY_DEFAULT_TOLERANCE);
    media->spacing = (int)ty_clamp(round(media->froxel_width), 1, TY_TILE_SIZE);
    media->finest_cell = finest_light * media->froxel_width;
    media->sampling.tolerance = laxity * options->tolerance;
}

ty_froxel_grid *ty_froxel_grid_create(ty_worker *worker)
{
    return TY_NEW(&worker->persistent, ty_froxel_grid);
}

static kept_column *place_for(ty_media_cursor *cursor, uint32_t path, double x, double y)
{
    double spacing = cursor->media->spacing;
    return &cursor->grid
                ->kept[((size_t)(y / spacing + TY_NODE_BUFFER_SIZE) + 3 * (size_t)path) % KEPT_ROWS]
                      [(size_t)(x / spacing + TY_NODE_BUFFER_SIZE) % KEPT_ACROSS];
}

ty_gathered ty_froxel_node(ty_media_cursor *cursor, const ty_segment *segment)
{
    kept_column *kept = place_for(cursor, segment->path, segment->x, segment->y);
    kept->path = segment->path;
    kept->x = segment->x;
    kept->y = segment->y;
    return ty_froxel_column_build(&kept->column, cursor, segment);
}

/* What a node's column says of a segment on the same path. */
static ty_froxel_reading read_node(ty_media_cursor *cursor, const ty_corner *corner,
                                   const ty_segment *segment)
{
    const ty_screen_node *node = corner->node;
    if (segment->length >= node->lengths.low) {
        double beyond =
            segment->length <= node->lengths.high
                ? 0
                : (segment->length - node->lengths.high) / (node->lengths.high - node->length);
        return (ty_froxel_reading){ty_node_integral(&node->values),
                                   (float)(beyond * cursor->media->sampling.tolerance)};
    }
    kept_column *kept = place_for(cursor, segment->path, corner->x, corner->y);
    if (kept->path != segment->path || kept->x != corner->x || kept->y != corner->y) {
        ty_segment own = *segment;
        own.ray = node->ray;
        own.length = node->length;
        own.weight = 1;
        own.x = corner->x;
        own.y = corner->y;
        ty_froxel_node(cursor, &own);
    }
    return ty_froxel_column_read(&kept->column, segment->length);
}

/* Mixes the four columns about a segment, each by its nearness and by how sure it is. */
static bool read_columns(ty_media_cursor *cursor, const ty_segment *segment,
                         ty_segment_radiance *integral)
{
    ty_corner corners[4];
    if (!ty_screen_cache_corners(cursor->screen_cache, segment, corners))
        return false;
    float tolerance = (float)cursor->media->sampling.tolerance, total = 0;
    ty_segment_radiance sum = {0}, first = {0};
    for (const ty_corner *corner = corners; corner < corners + 4; corner++) {
        if (corner->weight == 0)
            continue;
        ty_froxel_reading reading = read_node(cursor, corner, segment);
        float doubt = reading.doubt / (most_doubt * tolerance);
        if (!(doubt < 1))
            continue;
        first = total > 0 ? first : reading.integral;
        if (!corner->node->high_frequency &&
            ty_segment_radiance_change(&first, &reading.integral) > most_contrast * tolerance)
            return false;
        float weight = corner->weight * (1 - doubt) * (1 - doubt);
        sum.radiance = ty_rgb_step(sum.radiance, reading.integral.radiance, weight);
        sum.transmittance = ty_rgb_step(sum.transmittance, reading.integral.transmittance, weight);
        total += weight;
    }
    *integral = (ty_segment_radiance){ty_rgb_scale(sum.radiance, 1 / total),
                                      ty_rgb_scale(sum.transmittance, 1 / total)};
    return total > 1e-6f;
}

ty_gathered ty_froxel_stray(ty_media_cursor *cursor, const ty_segment *segment)
{
    ty_segment_radiance integral;
    if (cursor->screen_cache && read_columns(cursor, segment, &integral)) {
        cursor->grid->readings++;
        return (ty_gathered){.integral = integral};
    }
    cursor->grid->strays++;
    return ty_froxel_column_build(&cursor->grid->spare, cursor, segment);
}

void ty_froxel_report(const ty_froxel_grid *grid, ty_stats *stats)
{
    ty_stats_add(stats, (ty_stat){"gather", "segments read by depth", TY_STAT_COUNT,
                                  (double)grid->readings});
    ty_stats_add(stats,
                 (ty_stat){"gather", "segments off the grid", TY_STAT_COUNT, (double)grid->strays});
}
