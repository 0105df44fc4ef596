#include "render/volumes/voxel_layout.h"

#include "render/volumes/air.h"
#include "render/volumes/voxel_extent.h"

/* The budget of voxels is this for a picture of `usual_pixels` at the default tolerance. */
static const double usual_budget = 7e6, usual_pixels = 960 * 540;
static const double least_budget = 1e5, most_budget = 3e7;

/* At best a voxel is this many pixels wide, at the default tolerance. It widens by `widening` until
 * the budget is met. */
static const double finest_pixels = 5, widening = 1.122462048309373;

/* At the default tolerance, voxels thinner than this optical depth show nothing more. */
static const double thinnest_voxel = 0.25;

/* The coarsest level has voxels of at most this optical depth, and at least so many across. */
static const double thickest_voxel = 4, coarse_voxels = 12;

/* A level reaches this many voxels past what the camera sees of it, since walks wander so far. */
static const double margin = 8;

/* A grid that is seen has this many voxels along each axis at least, and if it is optically thin,
 * still this many. */
static const double fewest_voxels = 4, layer_voxels = 24;

/* A ray bends by at most this part of a voxel's height before it is aimed again. */
static const double most_bend = 0.25;

/* What is out of view still lights what is in it. So a level also reaches all round the eye, by
 * this part of its reach ahead. */
static const double unseen_reach = 0.3;

/* So small a part of the picture is left to coarser voxels. */
static const double little = 0.04;

enum { VIEW_COLUMNS = 33, VIEW_ROWS = 19, MOST_LEVELS = 24 };

/* A camera's ray, up to the first opaque surface. */
typedef struct sight_line {
    ty_ray ray;
    ty_range along;
} sight_line;

typedef TY_LIST(sight_line) sight_lines;

typedef struct plan {
    ty_voxel_grid *grid;
    const ty_sampling_context *sampling;
    sight_lines seen; /* Clipped to the grid. */
    double nearest;   /* The least width of a pixel on them. */
    double finest;    /* No voxel need be narrower. */
} plan;

static sight_lines find_sight_lines(ty_arena *arena, const ty_render_scene *scene, ty_probe *probe,
                                    double reach)
{
    sight_lines lines = {0};
    for (int row = 0; row < VIEW_ROWS; row++)
        for (int column = 0; column < VIEW_COLUMNS; column++) {
            ty_ray ray;
            if (!ty_camera_ray(&scene->camera, scene->options.width * column / (VIEW_COLUMNS - 1.0),
                               scene->options.height * row / (VIEW_ROWS - 1.0), &ray))
                continue;
            double length = ty_opaque_distance(scene->world, probe, &ray, (ty_range){0, reach});
            TY_PUSH(arena, lines) = (sight_line){ray, {0, ty_min(length, reach)}};
        }
    return lines;
}

/* Stores the parts of a sight line that are in the grid, and returns how many there are. */
static int clip_to_grid(const ty_voxel_grid *grid, const sight_line *line, ty_range parts[2])
{
    const ty_voxel_frame *frame = &grid->frame;
    ty_ray tangent = ty_voxel_frame_ray(frame, &line->ray);
    if (!frame->curved) {
        parts[0] = ty_box_clip(&grid->extent, &tangent, line->along);
        return parts[0].low < parts[0].high;
    }
    ty_box column = grid->extent;
    column.low.y = -INFINITY, column.high.y = INFINITY;
    ty_range along = ty_range_overlap(
        ty_box_clip(&column, &tangent, line->along),
        ty_ball_clip(frame->centre, frame->radius + grid->extent.high.y, &line->ray));
    ty_range hole = ty_ball_clip(frame->centre, frame->radius + grid->extent.low.y, &line->ray);
    parts[0] =
        (ty_range){along.low, hole.low < hole.high ? ty_min(hole.low, along.high) : along.high};
    int count = parts[0].low < parts[0].high;
    parts[count] = (ty_range){ty_max(hole.high, along.low), along.high};
    return count + (hole.low < hole.high && parts[count].low < parts[count].high);
}

static double pixel_at(const plan *own, double distance)
{
    return own->sampling->pixel_width + own->sampling->pixel_spread * distance;
}

static plan plan_for(ty_arena *arena, ty_voxel_grid *grid, const ty_sampling_context *sampling,
                     sight_lines lines)
{
    const ty_medium *medium = grid->medium;
    plan own = {grid, sampling, .nearest = INFINITY};
    for (const sight_line *line = lines.items; line < TY_END(lines); line++) {
        ty_range parts[2];
        for (int i = clip_to_grid(grid, line, parts); i-- > 0;) {
            TY_PUSH(arena, own.seen) = (sight_line){line->ray, parts[i]};
            own.nearest = ty_min(own.nearest, pixel_at(&own, parts[i].low));
        }
    }
    if (own.seen.count == 0)
        own.nearest = ty_pixel_size(
            sampling, ty_voxel_frame_world(&grid->frame, ty_box_centre(grid->extent)));
    double free_path = 1 / (ty_rgb_peak(medium->sigma_t) * (double)medium->peak_density);
    double widest = ty_magnitude(ty_box_size(grid->extent));
    own.finest = ty_clamp(thinnest_voxel * free_path, 1e-7 * widest, widest / (2 * layer_voxels)) *
                 sqrt(sampling->walk_tolerance / TY_DEFAULT_TOLERANCE);
    ty_analysis analysis = ty_field_analyse(medium->field);
    if (isinf(analysis.noise_grain) && isfinite(analysis.grain))
        own.finest =
            ty_max(own.finest, ty_min(analysis.grain, widest / (2 * layer_voxels)) *
                                   sqrt(sampling->walk_tolerance / TY_DEFAULT_TOLERANCE) * 0.75);
    return own;
}

/* The box about all that the camera sees with pixels narrower than this, and about what is near it.
 */
static ty_box seen_within(const plan *own, double pixel)
{
    const ty_voxel_frame *frame = &own->grid->frame;
    double reach = (pixel - own->sampling->pixel_width) / own->sampling->pixel_spread;
    ty_vec3 eye = ty_voxel_frame_point(frame, own->sampling->eye),
            near = ty_scale(ty_vec(1, 1, 1), unseen_reach * reach);
    ty_box box = ty_box_overlap((ty_box){ty_sub(eye, near), ty_add(eye, near)}, own->grid->extent);
    if (ty_box_is_empty(box) || !isfinite(reach))
        box = ty_box_nothing();
    for (const sight_line *line = own->seen.items; line < TY_END(own->seen); line++) {
        if (!(line->along.low < reach))
            continue;
        ty_vec3 last = ty_ray_at(&line->ray, ty_min(line->along.high, reach));
        box = ty_box_join(
            box, ty_box_around(ty_voxel_frame_point(frame, ty_ray_at(&line->ray, line->along.low)),
                               ty_voxel_frame_point(frame, last)));
    }
    return box;
}

/* A level of about this voxel that covers `wanted` and its margin. Its voxels are those of a
 * lattice over the whole extent, so they stay in place as the camera moves. A thin layer gets flat
 * ones. */
static ty_voxel_level level_over(const ty_voxel_grid *grid, ty_box wanted, double voxel,
                                 double fewest)
{
    ty_voxel_level level = {.width = (float)voxel};
    for (int i = 0; i < 3; i++) {
        double low = grid->extent.low.at[i], high = grid->extent.high.at[i];
        double pairs = ceil(ty_max((high - low) / voxel, fewest) / 2), pair = (high - low) / pairs;
        double first = floor((wanted.low.at[i] - margin * voxel - low) / pair);
        double end = ceil((wanted.high.at[i] + margin * voxel - low) / pair);
        first = ty_clamp(first, 0, pairs - 1), end = ty_clamp(end, first + 1, pairs);
        level.box.low.at[i] = low + first * pair;
        level.box.high.at[i] = end < pairs ? low + end * pair : high;
        level.size[i] = 2 * (int)ty_min(end - first, 1 << 19);
        level.bricks[i] = (level.size[i] + TY_VOXEL_BRICK - 1) / TY_VOXEL_BRICK;
        level.cell.at[i] = pair / 2;
        level.per_cell.at[i] = 2 / pair;
    }
    level.straight = grid->frame.curved
                         ? (float)sqrt(2 * most_bend * level.cell.y * grid->frame.radius)
                         : INFINITY;
    return level;
}

static bool is_whole(const ty_voxel_grid *grid, const ty_voxel_level *level)
{
    return ty_magnitude(ty_sub(level->box.low, grid->extent.low)) == 0 &&
           ty_magnitude(ty_sub(level->box.high, grid->extent.high)) == 0;
}

/* The part of the sight lines that first meet the grid where pixels are wider than this. */
static double part_beyond(const plan *own, double pixel)
{
    double count = 0;
    for (const sight_line *line = own->seen.items; line < TY_END(own->seen); line++)
        count += pixel_at(own, line->along.low) > pixel;
    return count / (VIEW_COLUMNS * VIEW_ROWS);
}

/* Lays out the levels for voxels about `pixels` wide, and returns how many voxels they have. Each
 * level's are twice as wide as the last's; or four times, once little of the picture is left. */
static double lay_out(ty_arena *arena, const plan *own, double pixels)
{
    ty_voxel_grid *grid = own->grid;
    double widest = ty_magnitude(ty_box_size(grid->extent)), count = 0;
    double pixel = exp2(round(2 * log2(ty_max(own->nearest, own->finest / pixels))) / 2),
           voxel = pixels * pixel;
    voxel = ty_max(voxel, own->finest);
    double fewest = ty_clamp(widest / voxel, fewest_voxels, layer_voxels);
    ty_box covered = own->seen.count > 0 ? ty_box_nothing() : grid->extent;
    grid->levels.count = 0;
    grid->pixels = pixels;
    for (bool done = false; !done; pixel *= 2) {
        covered = grid->levels.count + 1 < MOST_LEVELS
                      ? ty_box_join(covered, seen_within(own, 1.6 * pixel))
                      : grid->extent;
        if (!ty_box_is_empty(covered)) {
            ty_voxel_level level = TY_PUSH(arena, grid->levels) =
                level_over(grid, covered, voxel, fewest);
            count += (double)ty_voxel_count(level.size);
            done = is_whole(grid, &level);
        }
        voxel *= part_beyond(own, 1.6 * pixel) > little || pixel < 3 * own->nearest ? 2 : 4;
    }
    return count;
}

/* Whether it emits nothing, and light may go on from all that it scatters. */
static bool only_scatters(const ty_medium *medium)
{
    return ty_rgb_peak(medium->emission) == 0 &&
           (!medium->scatters || ty_rgb_peak(ty_rgb_sub(medium->sigma_s, medium->multiple)) == 0);
}

/* Adds levels over the whole extent, for walks that have been scattered too often to need more. */
static void add_coarse_levels(ty_arena *arena, ty_voxel_grid *grid)
{
    const ty_medium *medium = grid->medium;
    ty_voxel_level last = grid->levels.items[grid->levels.count - 1];
    double free_path = 1 / (ty_rgb_peak(medium->sigma_t) * (double)medium->peak_density);
    double widest =
        ty_min(thickest_voxel * free_path, ty_magnitude(ty_box_size(grid->extent)) / coarse_voxels);
    grid->whole_width = last.width;
    grid->may_coarsen =
        only_scatters(medium) && isfinite(ty_field_analyse(medium->field).noise_grain);
    while (2 * last.width <= widest && grid->may_coarsen) {
        double fewest = ty_min(last.size[0], ty_min(last.size[1], last.size[2])) / 2;
        last = TY_PUSH(arena, grid->levels) =
            level_over(grid, grid->extent, 2 * last.width, ty_max(fewest, fewest_voxels));
    }
}

static double budget_for(const ty_render_scene *scene, const ty_sampling_context *sampling)
{
    double size =
        ty_min(pow((double)scene->options.width * scene->options.height / usual_pixels, 0.75), 1.5);
    return ty_clamp(usual_budget * size * TY_DEFAULT_TOLERANCE / sampling->walk_tolerance,
                    least_budget, most_budget);
}

void ty_voxel_grids_lay_out(ty_arena *arena, const ty_render_scene *scene, const ty_media *media,
                            ty_voxel_grids grids)
{
    if (grids.count == 0)
        return;
    ty_probe probe = {.arena = arena};
    sight_lines lines = find_sight_lines(arena, scene, &probe, media->sampling.max_distance);
    TY_LIST(plan) plans = {0};
    for (size_t i = 0; i < grids.count; i++) {
        ty_check_cancel(arena->errors);
        ty_voxel_grid_find_extent(grids.items[i], media, &probe);
        ty_vec3 size = ty_box_size(grids.items[i]->extent);
        if (size.x > 0 && size.y > 0 && size.z > 0)
            TY_PUSH(arena, plans) = plan_for(arena, grids.items[i], &media->sampling, lines);
    }
    double budget =
        budget_for(scene, &media->sampling) + 2 * pow(fewest_voxels, 3) * (double)plans.count;
    double across = ty_max(scene->options.width, scene->options.height);
    double count = INFINITY;
    for (double pixels = finest_pixels * ty_min(across / 960, 2) *
                         sqrt(media->sampling.walk_tolerance / TY_DEFAULT_TOLERANCE);
         count > budget && pixels < 1e6 * across;
         pixels *= pow(widening, count > 8 * budget ? 3 : 1)) {
        count = 0;
        for (size_t i = 0; i < plans.count; i++)
            count += lay_out(arena, &plans.items[i], pixels);
    }
    for (size_t i = 0; i < plans.count; i++)
        add_coarse_levels(arena, plans.items[i].grid);
}
