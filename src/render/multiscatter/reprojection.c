#include "render/multiscatter/reprojection.h"

/* Sums count in full while the direction to their point has turned by less than the first of these
 * angles, and not at all from the second on. */
static const double sure_turn = 0.04, most_turn = 0.08;

/* Only the groups that are not seen in reflections. */
enum { FIELDS = TY_RECEIVERS * TY_NORMALS };

typedef struct kept_cell {
    ty_vec3 direction;
    double walks, nearness;
    bool is_bent;
} kept_cell;

typedef struct ty_kept_walks {
    ty_walk_effort effort;
    ty_vec3 eye;
    int width, height;
    kept_cell *cells;
    ty_ratio_sums **rows[FIELDS];
    ty_depth_knots knots[TY_RECEIVERS];
    bool has_group[TY_RECEIVERS];
    ty_environment environment;
    ty_rgba deep_gain;
} ty_kept_walks;

static const ty_render_scene *scene_of(const ty_radiance_cache *cache)
{
    return cache->walk_scene.streams->scene;
}

/* Walks follow pinhole rays, so focal blur is no matter. */
static bool is_perspective(const ty_camera *camera)
{
    return camera->settings.projection == TY_PROJECTION_PERSPECTIVE && !camera->bump;
}

static kept_cell keep_cell(const ty_radiance_cache *cache, const ty_cell *cell)
{
    ty_ray ray;
    ty_camera_ray(&scene_of(cache)->camera, (cell->x + 0.5) / cache->per_column,
                  (cell->y + 0.5) / cache->per_row, &ray);
    return (kept_cell){ray.direction, (double)cell->walks,
                       cell->nearness / ty_max(cell->started, 1), cell->is_bent};
}

void ty_walks_keep(const ty_radiance_cache *cache, const ty_cell *cells, ty_walk_effort effort)
{
    const ty_render_scene *scene = scene_of(cache);
    ty_kept_light *light = scene->options.key_frame.kept;
    if (!light || light->walks || !is_perspective(&scene->camera))
        return;
    ty_arena *arena = &light->arena;
    size_t width = (size_t)cache->width, height = (size_t)cache->height;
    ty_kept_walks *kept = TY_NEW(arena, ty_kept_walks);
    *kept = (ty_kept_walks){effort,
                            scene->camera.settings.location,
                            cache->width,
                            cache->height,
                            TY_NEW_ARRAY(arena, kept_cell, width * height),
                            .environment = cache->environment,
                            cache->deep_gain};
    for (size_t i = 0; i < width * height; i++)
        kept->cells[i] = keep_cell(cache, &cells[i]);
    for (int i = 0; i < FIELDS; i++) {
        const ty_ratio_group *group = &cache->groups[i / TY_NORMALS];
        ty_ratio_sums *const *rows = group->fields[i % TY_NORMALS].rows;
        kept->knots[i / TY_NORMALS] = group->knots;
        kept->has_group[i / TY_NORMALS] |= !ty_ratio_field_is_empty(&group->fields[i % TY_NORMALS]);
        kept->rows[i] = TY_NEW_ARRAY(arena, ty_ratio_sums *, height);
        for (size_t y = 0; y < height; y++)
            if (rows[y])
                kept->rows[i][y] = ty_arena_copy(arena, rows[y], width, sizeof(ty_ratio_sums));
    }
    light->walks = kept;
}

typedef struct reprojection {
    const ty_kept_walks *kept;
    ty_radiance_cache *cache;
    ty_cell *cells;
    ty_vec3 shift;      /* From the later eye to the key frame's. */
    ty_vec3 to_axes[3]; /* Give a direction in terms of the camera's right, up and direction. */
} reprojection;

/* The cells about a place, each with its bilinear weight. */
typedef struct footprint {
    int count;
    ty_cell *cells[4];
    float weights[4];
} footprint;

/* Where a kept cell's light at an inverse depth shows now. */
static footprint footprint_of(const reprojection *r, const kept_cell *from, double nearness)
{
    const ty_radiance_cache *cache = r->cache;
    const ty_camera *camera = &scene_of(cache)->camera;
    footprint own = {0};
    ty_vec3 way = ty_step(from->direction, r->shift, nearness);
    double turn = ty_length(ty_sub(ty_unit(way), from->direction)),
           ahead = ty_dot(r->to_axes[2], way);
    double kept = ty_min((most_turn - turn) / (most_turn - sure_turn), 1);
    double x = (ty_dot(r->to_axes[0], way) / ahead + 0.5) / camera->per_column * cache->per_column,
           y = (0.5 - ty_dot(r->to_axes[1], way) / ahead) / camera->per_row * cache->per_row;
    if (from->is_bent || !(kept > 0 && ahead > 0 && x > -1 && x < cache->width + 1 && y > -1 &&
                           y < cache->height + 1))
        return own;
    for (int i = 0; i < 4; i++) {
        int column = (int)floor(x - 0.5) + i % 2, row = (int)floor(y - 0.5) + i / 2;
        if (column < 0 || column >= cache->width || row < 0 || row >= cache->height)
            continue;
        own.cells[own.count] = &r->cells[row * cache->width + column];
        own.weights[own.count] =
            (float)(kept * (1 - fabs(x - 0.5 - column)) * (1 - fabs(y - 0.5 - row)));
        own.count += !own.cells[own.count]->is_bent;
    }
    return own;
}

static void add_knot(ty_ratio_sums *sums, const ty_ratio_sums *more, int knot, float weight)
{
    for (int c = 0; c < 3; c++) {
        sums->found[c][knot] += more->found[c][knot] * weight;
        sums->model[c][knot] += more->model[c][knot] * weight;
        sums->found_squares[c][knot] += more->found_squares[c][knot] * weight;
        sums->products[c][knot] += more->products[c][knot] * weight;
        sums->model_squares[c][knot] += more->model_squares[c][knot] * weight;
    }
}

static void move_sums(const reprojection *r, ty_ratio_field *field, const kept_cell *from,
                      const ty_ratio_sums *sums, ty_arena *arena)
{
    for (int knot = 0; knot < TY_LANES; knot++) {
        float model = sums->model[0][knot] + sums->model[1][knot] + sums->model[2][knot];
        if (!(model > 0))
            continue;
        footprint to = footprint_of(r, from, sums->nearness[knot] / model);
        for (int i = 0; i < to.count; i++)
            add_knot(ty_ratio_sums_at(field, to.cells[i]->x, to.cells[i]->y, arena), sums, knot,
                     to.weights[i]);
    }
}

static void move_field(void *context, size_t number, ty_worker *worker)
{
    const reprojection *r = context;
    const ty_kept_walks *kept = r->kept;
    ty_ratio_field *field = ty_ratio_field_of(r->cache, (int)number);
    for (int y = 0; y < kept->height; y++)
        for (int x = 0; x < kept->width && kept->rows[number][y]; x++)
            move_sums(r, field, &kept->cells[y * kept->width + x], &kept->rows[number][y][x],
                      &worker->persistent);
}

static void move_cells(const reprojection *r)
{
    for (int i = 0; i < r->kept->width * r->kept->height; i++) {
        const kept_cell *from = &r->kept->cells[i];
        footprint to = footprint_of(r, from, from->nearness);
        for (int k = 0; k < to.count; k++) {
            to.cells[k]->borrowed += from->walks * to.weights[k];
            to.cells[k]->covered += to.weights[k];
        }
    }
}

/* The typical distance of the farthest kind of receiver. A kind that does not show has NaN. */
static double usual_depth(const ty_radiance_cache *cache)
{
    double farthest = 0;
    for (int group = 0; group < TY_RECEIVERS; group++)
        farthest = ty_max(exp(cache->groups[group].knots.mean), farthest);
    return farthest;
}

static void take_models(ty_radiance_cache *cache, const ty_kept_walks *kept)
{
    for (int group = 0; group < TY_RECEIVERS; group++)
        if (kept->has_group[group])
            cache->groups[group].knots = kept->knots[group];
    if (kept->has_group[TY_RECEIVER_SURFACE])
        cache->environment = kept->environment;
    cache->deep_gain = kept->deep_gain;
}

ty_walk_effort ty_walks_reproject(ty_radiance_cache *cache, ty_cell *cells, ty_pool *pool)
{
    const ty_render_scene *scene = scene_of(cache);
    const ty_key_frame_link *link = &scene->options.key_frame;
    const ty_camera_settings *camera = &scene->camera.settings;
    const ty_kept_walks *kept =
        link->find_walks && is_perspective(&scene->camera)
            ? link->find_walks(link->context, camera->location, most_turn * usual_depth(cache))
            : NULL;
    if (!kept)
        return (ty_walk_effort){0};
    double scale = 1 / ty_dot(camera->direction, ty_cross(camera->right, camera->up));
    reprojection r = {kept,
                      cache,
                      cells,
                      ty_sub(kept->eye, camera->location),
                      {ty_scale(ty_cross(camera->up, camera->direction), scale),
                       ty_scale(ty_cross(camera->direction, camera->right), scale),
                       ty_scale(ty_cross(camera->right, camera->up), scale)}};
    take_models(cache, kept);
    move_cells(&r);
    ty_pool_run(pool, FIELDS, move_field, &r);
    return kept->effort;
}
