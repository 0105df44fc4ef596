#include "render/multiscatter/multiscatter_lut.h"

enum { ROUNDS = 3, RISING = 7, FALLING = 4, ZENITHS = RISING + FALLING, AZIMUTHS = 3 };

/* One column more holds the light that owes nothing to a sun. */
enum { STEADY = TY_LUT_COLUMNS, COLUMNS };

/* Flow is that towards the zenith, and that along the ground towards the sun. */
typedef struct moments {
    ty_rgba mean, up, along;
} moments;

typedef struct row {
    ty_air_ray rays[ZENITHS];
    float cosines[ZENITHS], weights[ZENITHS];
    ty_rgba kept; /* The mean that a radiance of 1 all about would scatter back to the row. */
    ty_rgba beam[COLUMNS], drifted[COLUMNS];
    ty_rgba source[COLUMNS]; /* The radiance that is scattered: the beam's, and the mean. */
    moments light[COLUMNS];
} row;

typedef struct table {
    const ty_planet *planet;
    ty_multiscatter_lut *air;
    float cosines[TY_LUT_COLUMNS], sines[TY_LUT_COLUMNS];
    ty_rgba ground[COLUMNS]; /* Its radiance. */
    int round;
    row rows[TY_LUT_ROWS];
} table;

static double height_of(size_t number)
{
    return pow((double)number / (TY_LUT_ROWS - 1), 2);
}

/* Both sets of rays crowd towards the horizon, where the air is deepest. */
static void aim_rays(const ty_altitude_table *strata, row *own, double height)
{
    double horizon = -sqrt(1 - pow(strata->ground / (strata->ground + height), 2));
    for (int i = 0; i < ZENITHS; i++) {
        double pole = i < RISING ? 1 : -1, count = i < RISING ? RISING : FALLING, k = i % RISING;
        double from = ty_lerp(horizon, pole, pow(k / count, 2)),
               to = ty_lerp(horizon, pole, pow((k + 1) / count, 2));
        own->cosines[i] = (float)((from + to) / 2);
        own->weights[i] = (float)(fabs(to - from) / 2);
        ty_air_ray *ray = &own->rays[i];
        ty_altitude_table_follow(strata, height, own->cosines[i], ray);
        for (int j = 0; j < ray->count; j++)
            own->kept += ray->steps[j].seen * ray->steps[j].stuff->scatter * own->weights[i];
    }
}

static void begin_row(void *context, size_t number, ty_worker *worker)
{
    (void)worker;
    table *t = context;
    row *own = &t->rows[number];
    aim_rays(&t->planet->strata, own, height_of(number));
    for (int i = 0; i < TY_LUT_COLUMNS; i++) {
        ty_air_ray ray;
        ty_altitude_table_follow(&t->planet->strata, height_of(number), t->cosines[i], &ray);
        own->beam[i] = ray.grounded ? ty_rgba_all(0) : ray.passed;
        own->drifted[i] = own->beam[i] * (1 - ty_rgba_exp(-ray.drift)) * t->planet->gain;
    }
}

static void find_sources(table *t)
{
    for (int i = 0; i < COLUMNS; i++) {
        for (row *own = t->rows; own < t->rows + TY_LUT_ROWS; own++)
            own->source[i] = own->beam[i] * t->planet->gain + own->light[i].mean;
        const moments *light = &t->rows[0].light[i];
        ty_rgba sky = i < STEADY ? light->mean - light->up * (2 / 3.f) : ty_rgba_all(0);
        float slant = i < STEADY ? fmaxf(t->cosines[i], 0) : 0;
        t->ground[i] = t->planet->albedo * (t->rows[0].beam[i] * slant + sky);
    }
}

/* The columns in which eight suns stand at a station of a ray at some azimuth from them. */
static ty_float8 columns_at(const table *t, int first, ty_atmosphere_sample at, float azimuth)
{
    ty_float8 cosine = *(const ty_float8 *)&t->cosines[first] * at.cosine +
                       *(const ty_float8 *)&t->sines[first] * (at.sine * azimuth);
    return ty_float8_clamp((ty_sun_cosine_warp(cosine) - t->air->first_column) * t->air->per_column,
                           0, TY_LUT_COLUMNS - 1.001f);
}

static void add_between(ty_rgba sums[TY_LANES], const ty_rgba *values, ty_float8 columns)
{
    ty_int32x8 column = ty_float8_split(&columns);
    for (int i = 0; i < TY_LANES; i++)
        sums[i] += values[column[i]] + (values[column[i] + 1] - values[column[i]]) * columns[i];
}

/* Adds, for each azimuth and sun, what a station whose columns hold `values` sends. */
static void add_sample(const table *t, ty_atmosphere_sample at, const ty_rgba *values,
                       ty_rgba radiance[AZIMUTHS][COLUMNS])
{
    for (int k = 0; k < AZIMUTHS; k++) {
        float azimuth = cosf((float)M_PI * ((float)k + 0.5f) / AZIMUTHS);
        for (int first = 0; first < TY_LUT_COLUMNS; first += TY_LANES)
            add_between(&radiance[k][first], values, columns_at(t, first, at, azimuth));
        radiance[k][STEADY] += values[STEADY];
    }
}

static void follow(const table *t, const ty_air_ray *ray, ty_rgba radiance[AZIMUTHS][COLUMNS])
{
    ty_rgba values[COLUMNS];
    for (const ty_air_step *step = ray->steps; step < ray->steps + ray->count; step++) {
        float place = step->middle.root * (TY_LUT_ROWS - 1), above = place - floorf(place);
        const row *low = &t->rows[(int)place];
        ty_rgba weight = step->seen * step->stuff->scatter;
        for (int i = 0; i < COLUMNS; i++)
            values[i] = weight * (low->source[i] + (low[1].source[i] - low->source[i]) * above);
        values[STEADY] += step->seen * step->stuff->emission;
        add_sample(t, step->middle, values, radiance);
    }
    for (int i = 0; i < COLUMNS; i++)
        values[i] = ray->grounded ? ray->passed * t->ground[i] : ty_rgba_all(0);
    values[STEADY] = ray->grounded ? ty_rgba_all(0) : ray->passed * t->planet->space;
    add_sample(t, ray->end, values, radiance);
}

/* What this round has added would go on being scattered, in a geometric series. */
static ty_rgba extrapolate(const row *own, ty_rgba last, ty_rgba found)
{
    for (int c = 0; c < 4; c++)
        found[c] = fmaxf(last[c] + (found[c] - last[c]) / (1 - own->kept[c]), found[c] / 2);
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
        follow(t, &own->rays[j], radiance);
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
        if (t->round + 1 < ROUNDS)
            found[i].mean = extrapolate(own, own->light[i].mean, found[i].mean);
        own->light[i] = found[i];
    }
}

/* Twilight ends when the sun is a little more than twice the horizon's dip at the top below it. */
static void space_columns(table *t)
{
    double ground = t->planet->strata.ground, dip = acos(ground / (ground + 1));
    ty_float8 ends = ty_sun_cosine_warp((ty_float8){(float)-ty_min(2.4 * dip, 1), 1});
    t->air->first_column = ends[0];
    t->air->per_column = (TY_LUT_COLUMNS - 1) / (ends[1] - ends[0]);
    for (int i = 0; i < TY_LUT_COLUMNS; i++) {
        float squeezed = ends[0] + (float)i / t->air->per_column;
        t->cosines[i] =
            (float)ty_clamp(TY_SUN_COSINE_BEND * squeezed / (1 - fabsf(squeezed)), -1, 1);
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
            t->air->sunlit[j][i] = (ty_multiscatter_texel){
                light->mean + own->drifted[i], light->up - sunward * t->cosines[i],
                sunward - TY_DRIFT_FLOW * own->drifted[i]};
        }
        t->air->steady[j] =
            (ty_multiscatter_texel){.mean = own->light[STEADY].mean, .up = own->light[STEADY].up};
    }
}

void ty_multiscatter_lut_fill(ty_arena *scratch, ty_pool *pool, const ty_planet *planet)
{
    table *t = TY_NEW(scratch, table);
    t->planet = planet;
    t->air = planet->air;
    space_columns(t);
    ty_pool_run(pool, TY_LUT_ROWS, begin_row, t);
    for (; t->round < ROUNDS; t->round++) {
        find_sources(t);
        ty_pool_run(pool, TY_LUT_ROWS, gather_row, t);
    }
    store(t);
}
