#include "render/multiscatter/multiscatter_lut.h"

enum {
    ITERATIONS = 3,
    ABOVE_HORIZON = 7,
    BELOW_HORIZON = 4,
    ZENITHS = ABOVE_HORIZON + BELOW_HORIZON,
    AZIMUTHS = 3
};

/* An extra column holds the light of the background and of emission. */
enum { SUNLESS = TY_LUT_COLUMNS, COLUMNS };

/* `up` is the flow towards the zenith, and `along` the horizontal flow towards the sun. */
typedef struct moments {
    ty_rgba mean, up, along;
} moments;

typedef struct row {
    ty_atmosphere_ray rays[ZENITHS];
    float cosines[ZENITHS], weights[ZENITHS];
    ty_rgba transfer; /* Hillaire's f_ms: the fraction of uniform light scattered back. */
    ty_rgba direct[COLUMNS], forward[COLUMNS];
    ty_rgba source[COLUMNS]; /* The mean radiance to be scattered, direct and indirect. */
    moments light[COLUMNS];
} row;

typedef struct table {
    const ty_planet *planet;
    ty_multiscatter_lut *lut;
    float cosines[TY_LUT_COLUMNS], sines[TY_LUT_COLUMNS];
    ty_rgba ground[COLUMNS]; /* Its radiance. */
    int iteration;
    row rows[TY_LUT_ROWS];
} table;

static double height_of(size_t number)
{
    return pow((double)number / (TY_LUT_ROWS - 1), 2);
}

/* The rays are densest near the horizon, where the optical depth is greatest. */
static void trace_rays(const ty_altitude_table *altitudes, row *own, double height)
{
    double horizon = -sqrt(1 - pow(altitudes->ground / (altitudes->ground + height), 2));
    for (int i = 0; i < ZENITHS; i++) {
        double pole = i < ABOVE_HORIZON ? 1 : -1,
               count = i < ABOVE_HORIZON ? ABOVE_HORIZON : BELOW_HORIZON, k = i % ABOVE_HORIZON;
        double from = ty_lerp(horizon, pole, pow(k / count, 2)),
               to = ty_lerp(horizon, pole, pow((k + 1) / count, 2));
        own->cosines[i] = (float)((from + to) / 2);
        own->weights[i] = (float)(fabs(to - from) / 2);
        ty_atmosphere_ray *ray = &own->rays[i];
        ty_altitude_table_trace(altitudes, height, own->cosines[i], ray);
        for (int j = 0; j < ray->count; j++)
            own->transfer += ray->steps[j].transmittance_integral * ray->steps[j].reduced->sigma_s *
                             own->weights[i];
    }
}

static void begin_row(void *context, size_t number, ty_worker *worker)
{
    (void)worker;
    table *t = context;
    row *own = &t->rows[number];
    trace_rays(&t->planet->altitudes, own, height_of(number));
    for (int i = 0; i < TY_LUT_COLUMNS; i++) {
        ty_atmosphere_ray ray;
        ty_altitude_table_trace(&t->planet->altitudes, height_of(number), t->cosines[i], &ray);
        own->direct[i] = ray.hits_ground ? ty_rgba_all(0) : ray.transmittance;
        own->forward[i] = own->direct[i] * (1 - ty_rgba_exp(-ray.tau_forward)) * t->planet->gain;
    }
}

static void find_sources(table *t)
{
    for (int i = 0; i < COLUMNS; i++) {
        for (row *own = t->rows; own < t->rows + TY_LUT_ROWS; own++)
            own->source[i] = own->direct[i] * t->planet->gain + own->light[i].mean;
        const moments *light = &t->rows[0].light[i];
        ty_rgba sky = i < SUNLESS ? light->mean - light->up * (2 / 3.f) : ty_rgba_all(0);
        float sun_cosine = i < SUNLESS ? fmaxf(t->cosines[i], 0) : 0;
        t->ground[i] = t->planet->albedo * (t->rows[0].direct[i] * sun_cosine + sky);
    }
}

/* For eight columns from `first`, the fractional column of the same sun at a point along a ray.
 * `azimuth` is the cosine of the azimuth between ray and sun. */
static ty_float8 columns_at(const table *t, int first, ty_atmosphere_sample at, float azimuth)
{
    ty_float8 cosine = *(const ty_float8 *)&t->cosines[first] * at.cosine +
                       *(const ty_float8 *)&t->sines[first] * (at.sine * azimuth);
    return ty_float8_clamp((ty_sun_cosine_warp(cosine) - t->lut->first_column) * t->lut->per_column,
                           0, TY_LUT_COLUMNS - 1.001f);
}

static void add_interpolated(ty_rgba sums[TY_LANES], const ty_rgba *values, ty_float8 columns)
{
    ty_int32x8 column = ty_float8_split(&columns);
    for (int i = 0; i < TY_LANES; i++)
        sums[i] += values[column[i]] + (values[column[i] + 1] - values[column[i]]) * columns[i];
}

/* Adds the radiance from a point along a ray, for each azimuth and column. `values` is its radiance
 * by its own sun angle. */
static void add_sample(const table *t, ty_atmosphere_sample at, const ty_rgba *values,
                       ty_rgba radiance[AZIMUTHS][COLUMNS])
{
    for (int k = 0; k < AZIMUTHS; k++) {
        float azimuth = cosf((float)M_PI * ((float)k + 0.5f) / AZIMUTHS);
        for (int first = 0; first < TY_LUT_COLUMNS; first += TY_LANES)
            add_interpolated(&radiance[k][first], values, columns_at(t, first, at, azimuth));
        radiance[k][SUNLESS] += values[SUNLESS];
    }
}

static void integrate_ray(const table *t, const ty_atmosphere_ray *ray,
                          ty_rgba radiance[AZIMUTHS][COLUMNS])
{
    ty_rgba values[COLUMNS];
    for (const ty_atmosphere_step *step = ray->steps; step < ray->steps + ray->count; step++) {
        float row_coord = step->middle.sqrt_height * (TY_LUT_ROWS - 1),
              above = row_coord - floorf(row_coord);
        const row *low = &t->rows[(int)row_coord];
        ty_rgba weight = step->transmittance_integral * step->reduced->sigma_s;
        for (int i = 0; i < COLUMNS; i++)
            values[i] = weight * (low->source[i] + (low[1].source[i] - low->source[i]) * above);
        values[SUNLESS] += step->transmittance_integral * step->reduced->emission;
        add_sample(t, step->middle, values, radiance);
    }
    for (int i = 0; i < COLUMNS; i++)
        values[i] = ray->hits_ground ? ray->transmittance * t->ground[i] : ty_rgba_all(0);
    values[SUNLESS] =
        ray->hits_ground ? ty_rgba_all(0) : ray->transmittance * t->planet->background;
    add_sample(t, ray->end, values, radiance);
}

/* Sums the geometric series of further scattering of what this iteration has added. */
static ty_rgba extrapolate(const row *own, ty_rgba last, ty_rgba found)
{
    for (int c = 0; c < 4; c++)
        found[c] = fmaxf(last[c] + (found[c] - last[c]) / (1 - own->transfer[c]), found[c] / 2);
    return found;
}

static void gather_row(void *context, size_t number, ty_worker *worker)
{
    (void)worker;
    table *t = context;
    row *own = &t->rows[number];
    moments found[COLUMNS] = {0};
    for (int j = 0; j < ZENITHS; j++) {
        ty_rgba radiance[AZIMUTHS][COLUMNS] = {0};
        integrate_ray(t, &own->rays[j], radiance);
        float cosine = own->cosines[j], sine = sqrtf(1 - cosine * cosine);
        for (int k = 0; k < AZIMUTHS; k++) {
            float along = sine * cosf((float)M_PI * ((float)k + 0.5f) / AZIMUTHS);
            for (int i = 0; i < COLUMNS; i++) {
                ty_rgba share = radiance[k][i] * (own->weights[j] / AZIMUTHS);
                found[i].mean += share;
                found[i].up -= 3 * cosine * share;
                found[i].along -= 3 * along * share;
            }
        }
    }
    for (int i = 0; i < COLUMNS; i++) {
        if (t->iteration + 1 < ITERATIONS)
            found[i].mean = extrapolate(own, own->light[i].mean, found[i].mean);
        own->light[i] = found[i];
    }
}

/* The columns end where twilight does: with the sun below the horizon by a little more than twice
 * the horizon's dip as seen from the top of the atmosphere. */
static void lay_out_columns(table *t)
{
    double ground = t->planet->altitudes.ground, dip = acos(ground / (ground + 1));
    ty_float8 ends = ty_sun_cosine_warp((ty_float8){(float)-ty_min(2.4 * dip, 1), 1});
    t->lut->first_column = ends[0];
    t->lut->per_column = (TY_LUT_COLUMNS - 1) / (ends[1] - ends[0]);
    for (int i = 0; i < TY_LUT_COLUMNS; i++) {
        float warped = ends[0] + (float)i / t->lut->per_column;
        t->cosines[i] = (float)ty_clamp(TY_SUN_COSINE_BEND * warped / (1 - fabsf(warped)), -1, 1);
        t->sines[i] = sqrtf(1 - t->cosines[i] * t->cosines[i]);
    }
}

static void store(const table *t)
{
    for (int j = 0; j < TY_LUT_ROWS; j++) {
        const row *own = &t->rows[j];
        for (int i = 0; i < TY_LUT_COLUMNS; i++) {
            const moments *light = &own->light[i];
            ty_rgba sunward = light->along / fmaxf(t->sines[i], 0.1f);
            t->lut->sunlit[j][i] = (ty_multiscatter_texel){
                light->mean + own->forward[i], light->up - sunward * t->cosines[i],
                sunward - TY_FORWARD_FLOW * own->forward[i]};
        }
        t->lut->sunless[j] =
            (ty_multiscatter_texel){.mean = own->light[SUNLESS].mean, .up = own->light[SUNLESS].up};
    }
}

void ty_multiscatter_lut_fill(ty_arena *scratch, ty_pool *pool, const ty_planet *planet)
{
    table *t = TY_NEW(scratch, table);
    t->planet = planet;
    t->lut = planet->lut;
    lay_out_columns(t);
    ty_pool_run(pool, TY_LUT_ROWS, begin_row, t);
    for (; t->iteration < ITERATIONS; t->iteration++) {
        find_sources(t);
        ty_pool_run(pool, TY_LUT_ROWS, gather_row, t);
    }
    store(t);
}
