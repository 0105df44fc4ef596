#include "render/sky/sky_solver.h"

#include "render/sampling/sampling.h"
#include "render/sky/sky_phase.h"

enum { FEWEST_ORDERS = 3, MOST_ORDERS = 60 };

/* A step along a ray has at most this optical depth, and turns the zenith by at most this part of
 * the twilight's width. A ray ends where its transmittance is below `faintest`. */
static const double deepest_step = 0.6, widest_step = 0.06;
static const float faintest = 1e-3f;

/* The orders that are left out form a geometric series, whose ratio is taken to be at most this. */
static const float slowest_decay = 0.97f;

/* A point on a ray. The zenith there has turned by an angle with this cosine and sine. */
typedef struct sky_step {
    double radius;
    float cosine, sine;
    ty_sky_place place; /* Its level and elevation. */
    const ty_air_layer *layer;
    ty_rgba length;    /* The step's, times the mean transmittance up to it. */
    ty_rgba scattered; /* That times the layer's scattering. */
} sky_step;

/* The ray from one level at one elevation, which serves all suns and azimuths. */
typedef struct sky_ray {
    TY_LIST(sky_step) steps;
    sky_step ground; /* Its `length` is the transmittance, or 0 if the ray meets no ground. */
} sky_ray;

typedef struct solver {
    const ty_sky_problem *problem;
    const ty_sky_layout *layout;
    const ty_sky_direction *directions;
    size_t count;       /* Of the directions. */
    sky_ray *rays;      /* By level and elevation. */
    ty_rgba *matrices;  /* By shell, and the directions of the source and of the radiance. */
    ty_rgba *sun_phase; /* By sun, direction and shell. */
    int order;

    /* By site and direction: the sums of the orders, and the latest. */
    ty_rgba *radiance, *source, *last_radiance, *last_source;
    ty_sky_table previous, current; /* The sources of the last order, and of this one. */
    ty_rgba *ground;                /* By sun: the fourth root of what it reflects of the last. */
    ty_rgba *decay;                 /* By site: this order's mean source over the last's. */
    float *added;                   /* By site: this order's part of the sum. */
} solver;

static ty_rgba scattering_of(const ty_constituent *shell)
{
    return shell->medium->multiple * shell->density;
}

static ty_rgba layer_scattering(const solver *s, const ty_air_layer *layer)
{
    ty_rgba sum = {0};
    for (size_t i = 0; i < s->layout->layers.shell_count; i++)
        sum += scattering_of(&layer->shells[i]);
    return sum;
}

static sky_step step_at(const solver *s, const ty_ray *ray, double t)
{
    ty_vec3 offset = ty_sub(ty_ray_at(ray, t), s->layout->layers.centre);
    double radius = ty_length(offset);
    float mu = (float)(ty_dot(offset, ray->direction) / radius);
    return (sky_step){
        radius, (float)(offset.y / radius), (float)(offset.x / radius),
        .place = {ty_sky_level(s->layout, radius), .elevation = ty_sky_elevation(s->layout, mu)}};
}

/* Adds the steps through one layer, and dims the transmittance by it. */
static void add_steps(const solver *s, ty_arena *arena, sky_ray *own, const ty_ray *ray,
                      const ty_air_layer *layer, ty_range along, ty_rgba *transmittance)
{
    double longest = widest_step * s->layout->suns.bend * layer->top;
    longest = ty_min(longest, deepest_step / ty_rgba_peak(layer->sigma_t * *transmittance));
    int count = (int)ceil(ty_range_width(along) / longest);
    for (int i = 0; i < count && ty_rgba_peak(*transmittance) > faintest; i++) {
        double length = ty_range_width(along) / count;
        ty_rgba depth = layer->sigma_t * (float)length;

        /* The light comes from a little before the middle, by the first term of the series. */
        double part = ty_max(0.5 - ty_rgba_peak(depth * *transmittance) / 12, 0.25);
        sky_step step = step_at(s, ray, along.low + (i + part) * length);
        step.layer = layer;
        for (int c = 0; c < 3; c++)
            step.length[c] = (*transmittance)[c] * (float)length *
                             (depth[c] > 1e-6f ? -expm1f(-depth[c]) / depth[c] : 1);
        step.scattered = step.length * layer_scattering(s, layer);
        TY_PUSH(arena, own->steps) = step;
        *transmittance *= ty_beer_transmittance(depth);
    }
}

static double level_radius(const ty_air_layers *layers, size_t level)
{
    return level < (size_t)layers->count ? layers->items[level].bottom : layers->radii.high;
}

static sky_ray trace_ray(const solver *s, ty_arena *arena, double radius, double mu)
{
    const ty_air_layers *layers = &s->layout->layers;
    ty_ray ray = {ty_add(layers->centre, ty_vec(0, radius, 0)),
                  ty_vec(sqrt(ty_max(1 - mu * mu, 0)), mu, 0)};
    double end = mu < ty_air_horizon(s->problem->air, radius)
                     ? ty_ball_clip(layers->centre, layers->radii.low, &ray).low
                     : INFINITY;
    sky_ray own = {0};
    ty_rgba transmittance = ty_rgba_all(1);
    double t = 0;
    for (ty_air_ray air = ty_air_ray_start(layers, &ray, 0); air.layer < layers->count && t < end;
         ty_air_ray_next(layers, &air)) {
        double until = ty_clamp(air.until, t, end);
        add_steps(s, arena, &own, &ray, &layers->items[air.layer], (ty_range){t, until},
                  &transmittance);
        t = until;
    }
    own.ground = step_at(s, &ray, t);
    own.ground.length = isfinite(end) ? transmittance : ty_rgba_all(0);
    return own;
}

static float sun_cosine(const ty_sky_layout *layout, size_t sun)
{
    return (float)ty_clamp(ty_sky_axis_value(&layout->suns, (float)sun) + layout->dusk, -1, 1);
}

static ty_rgba sunlight(const solver *s, double radius, float mu)
{
    return mu < ty_air_horizon(s->problem->air, radius)
               ? ty_rgba_all(0)
               : ty_beer_transmittance(ty_air_depth_to_space(s->problem->air, radius, mu));
}

/* The sun's direction at the start of a ray: upwards, and level along the ray. */
typedef struct sun_direction {
    float up, ahead;
} sun_direction;

static inline sun_direction sun_at(const sky_step *step, sun_direction sun)
{
    return (sun_direction){sun.up * step->cosine + sun.ahead * step->sine,
                           sun.ahead * step->cosine - sun.up * step->sine};
}

/* The first order: sunlight that the air or the ground has scattered once. */
static ty_rgba gather_sunlight(const solver *s, const sky_ray *ray, sun_direction sun,
                               const ty_rgba *phases)
{
    float up = sun_at(&ray->ground, sun).up;
    ty_rgba sum = ray->ground.length * s->problem->albedo * fmaxf(up, 0) *
                  sunlight(s, s->layout->layers.radii.low, up);
    for (const sky_step *step = ray->steps.items; step < TY_END(ray->steps); step++) {
        ty_rgba scattered = {0};
        for (size_t i = 0; i < s->layout->layers.shell_count; i++)
            scattered += scattering_of(&step->layer->shells[i]) * phases[i];
        sum += step->length * scattered * sunlight(s, step->radius, sun_at(step, sun).up);
    }
    return sum;
}

static ty_rgba gather_last_order(const solver *s, const sky_ray *ray, sun_direction sun)
{
    float node = ty_sky_axis_node(&s->layout->suns, sun_at(&ray->ground, sun).up - s->layout->dusk);
    ty_rgba root =
        ty_rgba_lerp(s->ground[(int)node], s->ground[(int)node + 1], node - floorf(node));
    ty_rgba sum = ray->ground.length * (root * root) * (root * root);
    for (const sky_step *step = ray->steps.items; step < TY_END(ray->steps); step++) {
        ty_sky_place place = step->place;
        sun_direction there = sun_at(step, sun);
        ty_sky_place_sun(s->layout, &place, there.up, there.ahead);
        sum += step->scattered * ty_sky_table_at(&s->previous, place);
    }
    return sum;
}

static void gather(const solver *s, size_t level, size_t sun, ty_rgba *radiance)
{
    size_t row = (size_t)s->layout->azimuths.count, shells = s->layout->layers.shell_count;
    float up = sun_cosine(s->layout, sun), level_part = sqrtf(1 - up * up);
    for (size_t i = 0; i < s->count; i++) {
        const sky_ray *ray = &s->rays[(level * s->count + i) / row];
        float half_sine = ty_sky_axis_value(&s->layout->azimuths, (float)(i % row));
        sun_direction towards = {up, level_part * (1 - 2 * half_sine * half_sine)};
        radiance[i] = s->order == 0 ? gather_sunlight(s, ray, towards,
                                                      s->sun_phase + (sun * s->count + i) * shells)
                                    : gather_last_order(s, ray, towards);
    }
}

/* One row of the matrix at a level, where the shells mix as they do in the layers on both sides. */
static void mix_row(const solver *s, size_t level, size_t direction, ty_rgba *row)
{
    const ty_air_layers *layers = &s->layout->layers;
    const ty_air_layer *below = &layers->items[level > 0 ? level - 1 : 0];
    const ty_air_layer *above = &layers->items[level < (size_t)layers->count ? level : level - 1];
    ty_rgba total = layer_scattering(s, below) + layer_scattering(s, above) + 1e-30f;
    for (size_t i = 0; i < s->count; i++)
        row[i] = ty_rgba_all(0);
    for (size_t k = 0; k < layers->shell_count; k++) {
        ty_rgba share =
            (scattering_of(&below->shells[k]) + scattering_of(&above->shells[k])) / total;
        const ty_rgba *own = s->matrices + (k * s->count + direction) * s->count;
        for (size_t i = 0, end = ty_rgba_is_black(share) ? 0 : s->count; i < end; i++)
            row[i] += share * own[i];
    }
}

/* Multiplies one row by the last radiance of two sites, which may be the same. */
static void scatter(const solver *s, const ty_rgba *row, size_t direction, size_t first,
                    size_t second)
{
    const ty_rgba *a = s->last_radiance + first * s->count,
                  *b = s->last_radiance + second * s->count;
    ty_rgba sums[4] = {{0}};
    for (size_t i = 0; i < s->count; i += 2) {
        sums[0] += row[i] * a[i];
        sums[1] += row[i + 1] * a[i + 1];
        sums[2] += row[i] * b[i];
        sums[3] += row[i + 1] * b[i + 1];
    }
    s->last_source[first * s->count + direction] = sums[0] + sums[1];
    s->last_source[second * s->count + direction] = sums[2] + sums[3];
}

static ty_rgba mean_of(const solver *s, const ty_rgba *values)
{
    ty_rgba sum = {0};
    for (size_t i = 0; i < s->count; i++)
        sum += values[i] * s->directions[i].weight;
    return sum;
}

/* `before` is the mean of the site's source in the last order. */
static void add_order(const solver *s, size_t site, ty_rgba before)
{
    size_t first = site * s->count;
    for (size_t i = first; i < first + s->count; i++) {
        s->radiance[i] += s->last_radiance[i];
        s->source[i] += s->last_source[i];
    }
    ty_sky_table_store(&s->current, site, s->last_source + first);
    ty_rgba mean = mean_of(s, s->last_source + first);
    s->decay[site] = mean / (before + 1e-30f);
    s->added[site] = ty_rgba_peak(mean / (mean_of(s, s->source + first) + 1e-30f));
}

static void solve_level(void *context, size_t level, ty_worker *worker)
{
    const solver *s = context;
    size_t suns = (size_t)s->layout->suns.count, first = level * suns;
    ty_rgba *before = TY_NEW_ARRAY(&worker->scratch, ty_rgba, suns);
    ty_rgba *row = TY_NEW_ARRAY(&worker->scratch, ty_rgba, s->count);
    for (size_t sun = 0; sun < suns; sun++) {
        before[sun] = mean_of(s, s->last_source + (first + sun) * s->count);
        gather(s, level, sun, s->last_radiance + (first + sun) * s->count);
    }
    for (size_t i = 0; i < s->count; i++) {
        mix_row(s, level, i, row);
        for (size_t sun = 0; sun < suns; sun += 2)
            scatter(s, row, i, first + sun, first + sun + (sun + 1 < suns));
    }
    for (size_t sun = 0; sun < suns; sun++)
        add_order(s, first + sun, before[sun]);
}

static void light_ground(const solver *s)
{
    for (size_t sun = 0; sun < (size_t)s->layout->suns.count; sun++) {
        ty_rgba sum = {0};
        for (size_t i = 0; i < s->count; i++)
            sum += s->last_radiance[sun * s->count + i] *
                   (4 * s->directions[i].weight * fmaxf(s->directions[i].y, 0));
        for (int c = 0; c < 3; c++)
            s->ground[sun][c] = sqrtf(sqrtf(fmaxf(sum[c] * s->problem->albedo[c], 0)));
    }
}

static void prepare_level(void *context, size_t level, ty_worker *worker)
{
    const solver *s = context;
    size_t count = (size_t)s->layout->elevations.count, row = (size_t)s->layout->azimuths.count;
    for (size_t i = 0; i < count; i++)
        s->rays[level * count + i] =
            trace_ray(s, &worker->persistent, level_radius(&s->layout->layers, level),
                      s->directions[i * row].y);
}

/* A light of colour 1 has the irradiance pi, so its mean radiance is a quarter. */
static void prepare_shell(void *context, size_t shell, ty_worker *worker)
{
    const solver *s = context;
    const ty_sky_layout *layout = s->layout;
    const ty_walk_medium *medium = layout->layers.items->shells[shell].medium;
    if (ty_rgba_is_black(medium->multiple))
        return;
    const ty_phase *phase = &medium->medium->phase;
    size_t row = (size_t)layout->azimuths.count, shells = layout->layers.shell_count;
    for (size_t i = 0; i < s->count; i++) {
        size_t elevation = i / row;
        ty_sky_phase_row(layout, s->directions, phase, &s->directions[i],
                         (ty_sky_place){.elevation = (float)elevation, .azimuth = (float)(i % row)},
                         s->matrices + (shell * s->count + i) * s->count);
    }
    ty_rgba *parts = TY_NEW_ARRAY(&worker->scratch, ty_rgba, s->count);
    for (size_t sun = 0; sun < (size_t)layout->suns.count; sun++) {
        float up = sun_cosine(layout, sun);
        ty_sky_phase_row(layout, s->directions, phase,
                         &(ty_sky_direction){sqrtf(1 - up * up), .y = up},
                         (ty_sky_place){.elevation = ty_sky_elevation(layout, up)}, parts);
        for (size_t i = 0; i < s->count; i++)
            s->sun_phase[(sun * s->count + i) * shells + shell] =
                parts[i] / (4 * s->directions[i].weight);
    }
}

/* Where the sun is far down, each order brings light from farther off and none is small. Such sites
 * are too dark to matter, so only the middle sun, which is about the eye's, is asked. */
static bool has_converged(const solver *s)
{
    size_t suns = (size_t)s->layout->suns.count;
    float most = 0;
    for (size_t site = suns / 2; site < ty_sky_sites(s->layout); site += suns)
        most = fmaxf(most, s->added[site]);
    return s->order >= MOST_ORDERS || (s->order >= FEWEST_ORDERS && most < s->problem->precision);
}

static ty_sky_table with_rest_of_series(const solver *s, ty_arena *arena, ty_rgba *sums,
                                        const ty_rgba *last)
{
    ty_sky_table table = ty_sky_table_create(arena, s->layout);
    for (size_t site = 0; site < ty_sky_sites(s->layout); site++) {
        ty_rgba rest = {0};
        for (int c = 0; c < 3; c++) {
            float ratio = fminf(s->decay[site][c],
                                s->added[site] < 2 * s->problem->precision ? slowest_decay : 0.5f);
            rest[c] = ratio / (1 - ratio);
        }
        for (size_t i = site * s->count; i < (site + 1) * s->count; i++)
            sums[i] += last[i] * rest;
        ty_sky_table_store(&table, site, sums + site * s->count);
    }
    return table;
}

static solver solver_for(ty_arena *work, const ty_sky_problem *problem)
{
    const ty_sky_layout *layout = &problem->layout;
    size_t count = ty_sky_directions(layout), sites = ty_sky_sites(layout);
    size_t shells = layout->layers.shell_count, suns = (size_t)layout->suns.count;
    return (solver){
        problem,
        layout,
        ty_sky_directions_make(work, layout),
        count,
        .rays = TY_NEW_ARRAY(work, sky_ray, sites / suns * (size_t)layout->elevations.count),
        .matrices = TY_NEW_ARRAY(work, ty_rgba, shells * count * count),
        .sun_phase = TY_NEW_ARRAY(work, ty_rgba, suns * count * shells),
        .radiance = TY_NEW_ARRAY(work, ty_rgba, sites * count),
        .source = TY_NEW_ARRAY(work, ty_rgba, sites * count),
        .last_radiance = TY_NEW_ARRAY(work, ty_rgba, sites * count),
        .last_source = TY_NEW_ARRAY(work, ty_rgba, sites * count),
        .previous = ty_sky_table_create(work, layout),
        .current = ty_sky_table_create(work, layout),
        .ground = TY_NEW_ARRAY(work, ty_rgba, suns),
        .decay = TY_NEW_ARRAY(work, ty_rgba, sites),
        .added = TY_NEW_ARRAY(work, float, sites)};
}

ty_sky_solution ty_sky_solve(ty_arena *arena, ty_pool *pool, const ty_sky_problem *problem)
{
    ty_arena *work = ty_arena_nest(arena);
    solver s = solver_for(work, problem);
    size_t levels = (size_t)s.layout->layers.count + 1;
    ty_pool_run(pool, levels, prepare_level, &s);
    ty_pool_run(pool, s.layout->layers.shell_count, prepare_shell, &s);
    do {
        ty_pool_run(pool, levels, solve_level, &s);
        light_ground(&s);
        ty_sky_table spare = s.previous;
        s.previous = s.current;
        s.current = spare;
        s.order++;
    } while (!has_converged(&s));
    ty_sky_table source = with_rest_of_series(&s, arena, s.source, s.last_source);
    ty_sky_solution solution = {with_rest_of_series(&s, arena, s.radiance, s.last_radiance),
                                ty_sky_table_refined(arena, &source)};
    ty_arena_free(work);
    return solution;
}
