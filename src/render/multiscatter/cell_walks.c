#include "render/multiscatter/cell_walks.h"

#include "render/multiscatter/glow_light.h"
#include "render/sampling/sampling.h"
#include "render/walk/voxel_cursor.h"

/* The walks that the survey spends on the environment, over the whole picture. */
static const double environment_walks = 16384;

/* Where the forward model is below this part of the diffuse one, its light counts as diffuse. No
 * ratio to a model that is nearly 0 could be trusted. */
static const float least_forward = 0.1f;

static uint64_t seed_of(const ty_cell *cell, size_t ray)
{
    return ty_mix(ty_mix((uint64_t)cell->y << 32 | (uint32_t)cell->x) + ray);
}

/* A point of the R2 sequence of Roberts (2018), from a start that is the cell's own. */
static void spread_point(const ty_cell *cell, size_t index, uint64_t stream, double unit[2])
{
    const double steps[] = {0.7548776662466927, 0.5698402909980532};
    ty_rng rng = {seed_of(cell, SIZE_MAX - stream)};
    for (int i = 0; i < 2; i++) {
        double place = ty_rng_unit(&rng) + steps[i] * (double)index;
        unit[i] = place - floor(place);
    }
}

/* Without anti-aliasing, the picture shows only the centres of its pixels. */
static float trace_ray(const ty_radiance_cache *cache, ty_view_sampler *sampler,
                       const ty_cell *cell, size_t ray)
{
    double unit[2];
    spread_point(cell, ray, 0, unit);
    double x = (cell->x + unit[0]) / cache->per_column, y = (cell->y + unit[1]) / cache->per_row;
    if (sampler->tracer->scene->options.antialias.method == TY_ANTIALIAS_OFF)
        x = floor(x) + 0.5, y = floor(y) + 0.5;
    return ty_view_sampler_trace(sampler, x, y, seed_of(cell, ray));
}

static int group_number(const ty_radiance_cache *cache, const ty_view_sample *sample)
{
    const ty_walk_medium *medium = sample->start.medium;
    return ty_ratio_group_number(medium ? ty_volume_source_of(cache, medium->medium)->receiver
                                        : TY_RECEIVER_SURFACE,
                                 sample->is_reflected);
}

static ty_walk_start start_of(const ty_view_sample *sample, const ty_cell *cell, size_t walk)
{
    ty_walk_start start = sample->start;
    start.seed = ty_mix(seed_of(cell, walk) + 1);
    spread_point(cell, walk, 1, start.turn);
    return start;
}

void ty_cell_survey(const ty_radiance_cache *cache, ty_view_sampler *sampler, const ty_cell *cell,
                    ty_depth_moments depths[TY_RATIO_GROUPS], ty_environment *sums)
{
    const size_t unused = SIZE_MAX / 4; /* The numbers of rays and walks that no round reaches. */
    size_t count = (size_t)ceil(environment_walks / (cache->width * cache->height) / 2);
    count = count < 64 ? count : 64;
    trace_ray(cache, sampler, cell, 0);
    for (const ty_view_sample *own = sampler->samples.items; own < TY_END(sampler->samples);
         own++) {
        double weight = ty_rgba_norm(own->weight), depth = log(ty_max(own->depth, 1e-30));
        ty_depth_moments *moments = &depths[group_number(cache, own)];
        *moments = (ty_depth_moments){moments->weight + weight, moments->sum + weight * depth,
                                      moments->squares + weight * depth * depth};
        for (size_t i = 0; i < 2 * count && !own->start.medium; i++) {
            ty_walk_start start = start_of(own, cell, i);
            start.seed += unused;
            ty_first_ray first = ty_walk_first_ray(sampler->walker, &start);
            if (!(first.weight > 0))
                continue;
            ty_walk_score score = ty_walk_from_surface(sampler->walker, &start, &first.ray);
            ty_environment_add(sums, first.ray.direction,
                               ty_outlook_along(sampler->walker, &first.ray),
                               score.sunlit + score.other - score.straight);
        }
    }
}

/* Where one walk's light goes. */
typedef struct tally {
    ty_cell *cell;
    ty_ratio_group *group;
    ty_arena *arena;
    float knot;
    ty_rgba weight;
} tally;

static void add(const tally *own, int number, ty_rgba found, ty_rgba model)
{
    ty_ratio_field *field = &own->group->fields[number];
    ty_ratio_sums **row = &field->rows[own->cell->y];
    if (!*row)
        *row = TY_NEW_ARRAY(own->arena, ty_ratio_sums, (size_t)field->width);
    ty_ratio_sums_add(*row + own->cell->x, own->knot, own->weight * found, own->weight * model);
}

/* The transmittance to a light if forward peaks count as unscattered, and their optical depth. */
static ty_rgba past_peaks(ty_walker *walker, const ty_walk_start *start,
                          const ty_chosen_light *chosen, float *peak)
{
    const ty_medium *medium = start->medium->medium;
    float widest = walker->shared->widest;
    ty_voxel_cursor cursor;
    ty_cursor_shadow cached;
    ty_voxel_cursor_start(&cursor, walker->shared->volumes->by_medium[medium->number],
                          start->ray.origin);
    if (cursor.volume && ty_voxel_cursor_shadow(&cursor, walker, chosen, widest, &cached)) {
        *peak = medium->delta.forward_peak.g * cached.column;
        return cached.rest *
               ty_beer_transmittance(ty_rgba_of(&medium->delta.sigma_t) * cached.column);
    }
    ty_light_shadow shadow = ty_light_shadow_find(walker, start->ray.origin, chosen, widest);
    *peak = shadow.media.peak[1];
    return shadow.visible * ty_beer_transmittance(shadow.media.tau - shadow.media.peak);
}

/* It also sets the knot of the forward part. */
static ty_rgba forward_model(ty_walker *walker, const ty_walk_start *start, float *knot)
{
    const ty_medium *medium = start->medium->medium;
    ty_walk_vertex vertex = {start->ray, medium, .surface_group = start->surface_group};
    ty_chosen_light chosen = ty_choose_light(walker, &vertex, &(ty_rng){start->seed});
    if (!chosen.light)
        return ty_rgba_all(0);
    float peak, cosine = (float)ty_dot(start->ray.direction, chosen.to_light.direction);
    ty_rgba passed = past_peaks(walker, start, &chosen, &peak);
    *knot = ty_forward_knots(ty_float8_all(peak))[0];
    return chosen.color * passed *
           ty_forward_model(medium, ty_float8_all(cosine), ty_float8_all(peak))[0];
}

static void walk_in_medium(const ty_radiance_cache *cache, ty_walker *walker,
                           const ty_walk_start *start, const tally *own)
{
    const ty_volume_source *source = ty_volume_source_of(cache, start->medium->medium);
    ty_walk_score score = ty_walk_from_medium(walker, start);
    bool is_sky = source->receiver == TY_RECEIVER_CLEAR_SKY;
    ty_rgba diffuse = ty_diffuse_model(source, &start->ray);
    if (source->source.has_forward) {
        tally by_peak = *own;
        ty_rgba forward = forward_model(walker, start, &by_peak.knot);
        float norm = ty_rgba_norm(forward),
              share = norm / (norm + least_forward * ty_rgba_norm(diffuse) + 1e-20f);
        add(&by_peak, TY_FORWARD, score.forward * share, forward);
        score.forward *= 1 - share;
    }
    if (source->diffuse) {
        ty_rgba expected = ty_rgba_is_black(score.deep_weight)
                               ? score.deep_weight
                               : score.deep_weight * cache->deep_gain *
                                     ty_diffuse_grid_radiance(source->diffuse, score.deep_point);
        add(own, TY_DEEP, score.deep - expected + diffuse, diffuse);
        score.diffuse += expected;
        own->cell->deep += own->weight * score.deep;
        own->cell->expected += own->weight * expected / cache->deep_gain;
    }
    if (source->receiver != TY_RECEIVER_PLAIN)
        add(own, TY_DIFFUSE, is_sky ? score.sunlit : score.forward + score.diffuse, diffuse);
    add(own, TY_AMBIENT, is_sky ? score.other : score.other + score.sunlit, ty_rgba_all(1));
}

static void walk_from_surface(const ty_radiance_cache *cache, ty_walker *walker,
                              const ty_walk_start *start, const tally *own)
{
    ty_first_ray first = ty_walk_first_ray(walker, start);
    if (first.weight == 0)
        return;
    ty_walk_score score = ty_walk_from_surface(walker, start, &first.ray);
    ty_rgba found = score.sunlit + score.other;
    ty_outlook outlook = ty_outlook_along(walker, &first.ray);
    ty_rgba model = ty_environment_radiance(&cache->environment, first.ray.direction, outlook) +
                    ty_glow_radiance(walker, NULL, &first.ray, outlook.distance);
    for (int i = 0; i < TY_NORMALS; i++) {
        const float least_share = 0.01f;
        float share = ty_normal_share(start->ray.direction, i);
        if (share > least_share)
            add(own, i, found * (share * first.weight), model * (share * first.weight));
    }
}

/* The samples' weights are laid end to end, and walks start at even steps. */
void ty_cell_trace(ty_radiance_cache *cache, ty_view_sampler *sampler, ty_cell *cell)
{
    size_t ray = cell->rays++, walk = cell->walks,
           count = ray == 0 ? TY_FIRST_WALKS : TY_WALKS_PER_RAY;
    cell->walks += count;
    float total = trace_ray(cache, sampler, cell, ray);
    if (!(total > 0))
        return;
    cell->shows_any = true;
    double target = ty_rng_unit(&(ty_rng){seed_of(cell, ray) + 2});
    for (const ty_view_sample *own = sampler->samples.items; own < TY_END(sampler->samples);
         own++) {
        float norm = ty_rgba_norm(own->weight);
        target -= (double)count * norm / total;
        while (target < 0) {
            target += 1;
            ty_ratio_group *group = &cache->groups[group_number(cache, own)];
            tally where = {cell, group, sampler->tracer->arena,
                           ty_depth_knot(&group->knots, own->depth), own->weight * (total / norm)};
            ty_walk_start start = start_of(own, cell, walk++);
            (start.medium ? walk_in_medium : walk_from_surface)(cache, sampler->walker, &start,
                                                                &where);
        }
    }
}
