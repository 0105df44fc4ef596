#include "render/multiscatter/diffuse_grid.h"

#include "render/scene/media.h"
#include "render/walk/next_event.h"

/* A level gives way to the next over this many of its outermost voxels. */
static const double fade_voxels = 8;

/* A line of sight is followed in steps of a cell, up to so many, or until it is this faint. */
enum { MOST_SIGHT_STEPS = 24 };
static const float faintest_sight = 0.02f;

/* A cell that is this many voxels from any density is never read. */
static const float far_voxels = 6;

/* One plane of a level's cells, at a z. */
typedef struct slice {
    const ty_diffuse_grid *grid;
    const ty_diffuse_level *level;
    int z;
} slice;

typedef struct solver {
    const ty_walk_scene *shared;
    ty_walker **walkers;
    ty_diffuse_grid *grids;
    TY_LIST(slice) slices;
} solver;

/* In the frame. Cell 1 is the first within the border. */
static ty_vec3 centre_of(const ty_diffuse_level *level, int x, int y, int z)
{
    return ty_add(level->voxels->box.low,
                  ty_mul(level->lattice.cell, ty_vec(x - 0.5, y - 0.5, z - 0.5)));
}

static float mean_density(const ty_voxel_level *voxels, int x, int y, int z)
{
    float sum = 0;
    for (int i = 0; i < 8; i++)
        sum += fmaxf(voxels->values[ty_voxel_index(voxels->size, 2 * x - 2 + i / 2 % 2,
                                                   2 * y - 2 + i % 2, 2 * z - 2 + i / 4)],
                     0);
    return sum / 8;
}

/* The mean over a cell of one light's mean radiance. It is found where the light enters the cell,
 * and dimmed in closed form, so that a thick cell takes in just what falls on it. */
static float direct_light(ty_walker *walker, const slice *own, const ty_media_light *light,
                          ty_vec3 point, float sigma_t)
{
    const ty_voxel_frame *frame = &own->grid->volume->grid->frame;
    ty_chosen_light chosen = {light, ty_light_sample_at(light->light, point),
                              ty_rgba_of(&light->light->source.color)};
    ty_vec3 direction =
        ty_voxel_frame_ray(frame, &(ty_ray){point, chosen.to_light.direction}).direction;
    double half = 1 / ty_magnitude(ty_mul(direction, own->level->voxels->per_cell));
    chosen.to_light.distance = ty_max(chosen.to_light.distance, half);
    float strength = (float)ty_light_strength(light->light, point, &chosen.to_light);
    if (strength == 0)
        return 0;
    chosen.to_light.distance -= half;
    ty_light_shadow shadow = ty_light_shadow_find(
        walker, ty_step(point, chosen.to_light.direction, half), &chosen, TY_ISOTROPIC);
    ty_rgba passed = ty_light_shadow_passed(&shadow);
    float tau = sigma_t * 2 * (float)half;
    const ty_medium *medium = own->grid->volume->medium->medium;
    return fabsf(ty_rgba_grey(passed * chosen.color)) * strength * medium->light_gain *
           medium->delta.phase_mean * (tau > 1e-4f ? -expm1f(-tau) / tau : 1);
}

/* For each unit of length. */
static float emission_at(ty_walker *walker, ty_vec3 point, double size)
{
    ty_flight *flight = &walker->flight;
    float depth = INFINITY, sum = 0;
    flight->ray = (ty_ray){point, ty_vec(0, 1, 0)};
    ty_flight_begin(flight, size, TY_OBJECT_NO_RADIOSITY);
    ty_flight_advance(flight, &depth, size / 2);
    ty_flight_look_around(flight);
    for (const ty_constituent *own = flight->constituents.items; own < TY_END(flight->constituents);
         own++)
        sum += ty_rgba_grey(own->medium->emission * own->density);
    return fmaxf(sum, 0);
}

static ty_vec3 direction_of_sight(const ty_camera *camera, ty_vec3 point)
{
    return camera->pixel_spread > 0 ? ty_unit(ty_sub(point, camera->settings.location))
                                    : camera->ahead;
}

/* Even when it is scaled, a medium sends more of the direct light forwards. This is the lobe of
 * three collisions, for each unit of reduced scattering. */

static float lobe_of(const ty_walk_medium *medium, double cosine)
{
    float g = medium->g * medium->g * medium->g;
    return ty_phase_rgba(&(ty_phase){TY_PHASE_HENYEY_GREENSTEIN, g, NULL}, cosine)[0] / (1 - g);
}

static void find_sources(ty_walker *walker, const slice *own, ty_vec3 point, size_t cell)
{
    const ty_walk_scene *shared = walker->shared;
    const ty_transport_lattice *lattice = &own->level->lattice;
    const ty_walk_medium *medium = own->grid->volume->medium;
    float sigma_t = lattice->sigma_t[cell];
    ty_vec3 sight = direction_of_sight(&shared->scene->camera, point);
    if (shared->volumes->glows.count > 0)
        own->level->turned[cell] = lattice->source[cell] =
            emission_at(walker, point, lattice->cell.y / 8) / sigma_t;
    for (const ty_media_light *light = shared->lights;
         light < shared->lights + shared->scene->light_count; light++) {
        if (!light->lights_media ||
            !ty_light_shines_on(shared->scene, light->light, medium->medium, 0))
            continue;
        float scattered = lattice->albedo * direct_light(walker, own, light, point, sigma_t);
        lattice->source[cell] += scattered;
        own->level->turned[cell] +=
            scattered *
            lobe_of(medium, ty_dot(sight, ty_light_sample_at(light->light, point).direction));
    }
}

static float reduced_sigma_t(const ty_volume *volume)
{
    return ty_rgba_grey(ty_walk_medium_sigma_t(volume->medium, TY_ISOTROPIC));
}

static void fill_slice(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    const slice *own = &s->slices.items[number];
    const ty_transport_lattice *lattice = &own->level->lattice;
    ty_walker *walker = ty_walker_of(s->walkers, s->shared, worker);
    float sigma_t = reduced_sigma_t(own->grid->volume);
    for (int x = 1; x < lattice->size[0] - 1; x++)
        for (int y = 1; y < lattice->size[1] - 1; y++) {
            size_t i = ty_voxel_index(lattice->size, x, y, own->z);
            lattice->sigma_t[i] = sigma_t * mean_density(own->level->voxels, x, y, own->z);
            if (!(lattice->sigma_t[i] > 0))
                continue;
            ty_vec3 point = ty_voxel_frame_world(&own->grid->volume->grid->frame,
                                                 centre_of(own->level, x, y, own->z));
            find_sources(walker, own, point, i);
        }
}

/* The next coarser level gives the first guess, and the light that flows in. */
static void start_from(const ty_diffuse_level *level, const ty_diffuse_level *coarser,
                       ty_box extent)
{
    const int *size = level->lattice.size;
    float *radiance = level->lattice.radiance;
    for (int z = 0; z < size[2]; z++)
        for (int x = 0; x < size[0]; x++)
            for (int y = 0; y < size[1]; y++) {
                ty_vec3 place = centre_of(level, x, y, z);
                *radiance++ = ty_box_contains(extent, place)
                                  ? ty_diffuse_level_at(coarser, coarser->lattice.radiance, place)
                                  : 0;
            }
}

static void solve_grid(void *context, size_t number, ty_worker *worker)
{
    const ty_diffuse_grid *grid = &((const solver *)context)->grids[number];
    const ty_voxel_grid *voxels = grid->volume->grid;
    for (size_t i = voxels->levels.count; i-- > 0;) {
        ty_arena_mark mark = worker->scratch.top;
        if (i + 1 < voxels->levels.count)
            start_from(&grid->levels[i], &grid->levels[i + 1], voxels->extent);
        ty_lattice_solve(&grid->levels[i].lattice, &worker->scratch);
        ty_arena_rewind(&worker->scratch, mark);
    }
}

/* The radiance that comes back along a ray in the frame, from the middle of a cell. */
static float radiance_along(const ty_diffuse_level *level, ty_ray ray)
{
    const ty_transport_lattice *lattice = &level->lattice;
    double step = 2 / ty_magnitude(ty_mul(ray.direction, level->voxels->per_cell));
    float sum = 0, transmittance = 1;
    for (int i = 0; i < MOST_SIGHT_STEPS && transmittance > faintest_sight; i++) {
        ty_vec3 place = ty_ray_at(&ray, (i + 0.25) * step);
        float sigma_t = ty_diffuse_level_at(level, lattice->sigma_t, place);
        if (sigma_t == 0 && i >= 2 && transmittance == 1)
            break;
        if (sigma_t == 0)
            continue;
        float taken = transmittance * (1 - expf(-sigma_t * (float)step * (i == 0 ? 0.75f : 1)));
        sum += taken * ty_diffuse_level_at(level, lattice->source, place) / sigma_t;
        transmittance -= taken;
    }
    return sum;
}

/* Leaves in `source` all that each cell sends, for each unit of length. */
static void total_slice(void *context, size_t number, ty_worker *worker)
{
    (void)worker;
    const slice *own = &((const solver *)context)->slices.items[number];
    const ty_transport_lattice *lattice = &own->level->lattice;
    for (size_t i = ty_voxel_index(lattice->size, 0, 0, own->z);
         i < ty_voxel_index(lattice->size, 0, 0, own->z + 1); i++)
        lattice->source[i] =
            (own->level->turned[i] + lattice->albedo * lattice->radiance[i]) * lattice->sigma_t[i];
}

/* The part g of the scattering passes on the radiance from straight ahead, and the rest is that of
 * all directions. */
static void view_slice(void *context, size_t number, ty_worker *worker)
{
    (void)worker;
    const solver *s = context;
    const slice *own = &s->slices.items[number];
    const ty_transport_lattice *lattice = &own->level->lattice;
    const ty_voxel_frame *frame = &own->grid->volume->grid->frame;
    float g = own->grid->volume->medium->g;
    for (int x = 1; x < lattice->size[0] - 1; x++)
        for (int y = 1; y < lattice->size[1] - 1; y++) {
            const ty_voxel_level *voxels = own->level->voxels;
            if (voxels
                    ->values[ty_voxel_index(voxels->size, 2 * x - 1, 2 * y - 1, 2 * own->z - 1)] <=
                -far_voxels)
                continue;
            ty_vec3 point = ty_voxel_frame_world(frame, centre_of(own->level, x, y, own->z));
            ty_ray sight = {point, direction_of_sight(&s->shared->scene->camera, point)};
            size_t i = ty_voxel_index(lattice->size, x, y, own->z);
            own->level->to_eye[i] =
                (1 - g) * lattice->radiance[i] +
                (g > 0 ? g * radiance_along(own->level, ty_voxel_frame_ray(frame, &sight)) : 0);
        }
}

/* The border repeats its neighbours, so that a medium which fills its box does not darken there. */
static void fill_border(const ty_diffuse_level *level, float *values)
{
    const int *size = level->lattice.size;
    for (int z = 0; z < size[2]; z++)
        for (int x = 0; x < size[0]; x++) {
            float *own = values + ty_voxel_index(size, x, 0, z);
            const float *inner = values + ty_voxel_index(size, (int)ty_clamp(x, 1, size[0] - 2), 0,
                                                         (int)ty_clamp(z, 1, size[2] - 2));
            for (int y = 1; y < size[1] - 1 && own != inner; y++)
                own[y] = inner[y];
            own[0] = own[1];
            own[size[1] - 1] = own[size[1] - 2];
        }
}

static ty_diffuse_level level_for(ty_arena *arena, ty_arena *work, const ty_volume *volume,
                                  const ty_voxel_level *voxels)
{
    ty_transport_lattice lattice = {.cell = ty_scale(voxels->cell, 2)};
    for (int i = 0; i < 3; i++)
        lattice.size[i] = voxels->size[i] / 2 + 2;
    size_t count = ty_voxel_count(lattice.size);
    lattice.albedo =
        ty_rgba_grey(volume->medium->multiple) * (1 - volume->medium->g) / reduced_sigma_t(volume);
    lattice.sigma_t = TY_NEW_ARRAY(work, float, count);
    lattice.source = TY_NEW_ARRAY(work, float, count);
    lattice.radiance = TY_NEW_ARRAY(arena, float, count);
    return (ty_diffuse_level){voxels, lattice, TY_NEW_ARRAY(work, float, count),
                              TY_NEW_ARRAY(arena, float, count)};
}

void ty_diffuse_grids_solve(ty_arena *arena, ty_pool *pool, const ty_walk_scene *shared,
                            ty_walker **walkers, ty_diffuse_grid *grids, size_t count)
{
    ty_arena *work = ty_arena_nest(arena);
    solver s = {shared, walkers, .grids = grids};
    for (ty_diffuse_grid *grid = grids; grid < grids + count; grid++) {
        const ty_voxel_grid *voxels = grid->volume->grid;
        grid->levels = TY_NEW_ARRAY(arena, ty_diffuse_level, voxels->levels.count);
        for (size_t i = 0; i < voxels->levels.count; i++) {
            grid->levels[i] = level_for(arena, work, grid->volume, &voxels->levels.items[i]);
            for (int z = 1; z < grid->levels[i].lattice.size[2] - 1; z++)
                TY_PUSH(work, s.slices) = (slice){grid, &grid->levels[i], z};
        }
    }
    ty_pool_run(pool, s.slices.count, fill_slice, &s);
    ty_pool_run(pool, count, solve_grid, &s);
    ty_pool_run(pool, s.slices.count, total_slice, &s);
    ty_pool_run(pool, s.slices.count, view_slice, &s);
    for (const slice *own = s.slices.items; own < TY_END(s.slices); own++)
        if (own->z == 1) {
            fill_border(own->level, own->level->to_eye);
            fill_border(own->level, own->level->lattice.radiance);
        }
    ty_arena_free(work);
}

/* How far a place is within the sides of a level that are not those of the whole grid. */
static float depth_in_level(const ty_voxel_grid *grid, const ty_voxel_level *level, ty_vec3 place)
{
    double depth = INFINITY;
    for (int i = 0; i < 3; i++) {
        if (level->box.low.at[i] > grid->extent.low.at[i])
            depth = ty_min(depth, (place.at[i] - level->box.low.at[i]) * level->per_cell.at[i]);
        if (level->box.high.at[i] < grid->extent.high.at[i])
            depth = ty_min(depth, (level->box.high.at[i] - place.at[i]) * level->per_cell.at[i]);
    }
    return (float)ty_clamp(depth / fade_voxels, 0, 1);
}

typedef const float *level_values(const ty_diffuse_level *level);

TY_INLINE float interpolate(const ty_diffuse_grid *grid, level_values *values_of, ty_vec3 point)
{
    const ty_voxel_grid *voxels = grid->volume->grid;
    ty_vec3 place = ty_voxel_frame_point(&voxels->frame, point);
    place.y = ty_clamp(place.y, voxels->extent.low.y, voxels->extent.high.y);
    const ty_diffuse_level *level =
        grid->levels + (ty_voxel_level_at(voxels, place) - voxels->levels.items);
    float own = ty_diffuse_level_at(level, values_of(level), place);
    float weight = depth_in_level(voxels, level->voxels, place);
    return weight < 1
               ? own * weight +
                     (1 - weight) * ty_diffuse_level_at(level + 1, values_of(level + 1), place)
               : own;
}

static const float *to_eye_of(const ty_diffuse_level *level)
{
    return level->to_eye;
}

static const float *radiance_of(const ty_diffuse_level *level)
{
    return level->lattice.radiance;
}

float ty_diffuse_grid_to_eye(const ty_diffuse_grid *grid, ty_vec3 point)
{
    return interpolate(grid, to_eye_of, point);
}

float ty_diffuse_grid_radiance(const ty_diffuse_grid *grid, ty_vec3 point)
{
    return interpolate(grid, radiance_of, point);
}
