#include "parser/builtins.h"

#include <time.h>

#include "field/noise.h"
#include "parser/interpreter.h"
#include "parser/messages.h"
#include "parser/text.h"

static double days_since_2000(ty_parser *p)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    ty_digest_bytes(&p->inputs, &now, sizeof now);
    return ((double)(now.tv_sec - TY_YEAR_2000) + (double)now.tv_nsec * 1e-9) / TY_DAY_SECONDS;
}

double ty_constant(ty_parser *p, ty_word word)
{
    const ty_animation *animation = &p->options->animation;
    switch (word) {
    case TY_WORD_pi: return TY_PI;
    case TY_WORD_on:
    case TY_WORD_true:
    case TY_WORD_yes: return 1;
    case TY_WORD_clock: return animation->clock;
    case TY_WORD_clock_on: return animation->clock_on;
    case TY_WORD_now: return days_since_2000(p);
    default: return 0;
    }
}

/* Truncated, and modulo 2^32. */
static uint32_t low_bits(double a)
{
    return isfinite(a) ? (uint32_t)(int64_t)fmod(a, 0x1p32) : 0;
}

static double start_stream(ty_parser *p, double seed)
{
    TY_PUSH(&p->in->memory->working, p->in->streams) = low_bits(seed);
    return (double)(p->in->streams.count - 1);
}

static double draw(ty_parser *p, double stream, ty_place place)
{
    if (!(stream > -1 && stream < (double)p->in->streams.count))
        ty_fail(p->errors, place, "rand() needs a stream that seed() returned, not %g", stream);
    uint32_t *state = &p->in->streams.items[(size_t)stream];
    *state = *state * 1812433253u + 12345u;
    return *state / (double)UINT32_MAX;
}

static double sine_ratio(ty_parser *p, double a, ty_place place)
{
    if (!(fabs(a) > 1))
        return a;
    ty_warn_once(p, place, "the argument is beyond -1 to 1, and is clamped");
    return copysign(1, a);
}

static double positive(ty_parser *p, double a, ty_place place)
{
    if (a <= 0)
        ty_fail(p->errors, place, "a logarithm needs a positive number, not %g", a);
    return a;
}

double ty_call_unary(ty_parser *p, ty_word word, double a, ty_place place)
{
    switch (word) {
    case TY_WORD_abs: return fabs(a);
    case TY_WORD_acos: return acos(sine_ratio(p, a, place));
    case TY_WORD_acosh: return acosh(a);
    case TY_WORD_asin: return asin(sine_ratio(p, a, place));
    case TY_WORD_asinh: return asinh(a);
    case TY_WORD_atan: return atan(a);
    case TY_WORD_atanh: return atanh(a);
    case TY_WORD_ceil: return ceil(a);
    case TY_WORD_cos: return cos(a);
    case TY_WORD_cosh: return cosh(a);
    case TY_WORD_degrees: return a / TY_PI * 180;
    case TY_WORD_exp: return exp(a);
    case TY_WORD_floor: return floor(a);
    case TY_WORD_int: return trunc(a) + 0.0; /* Never -0. */
    case TY_WORD_ln: return log(positive(p, a, place));
    case TY_WORD_log: return log10(positive(p, a, place));
    case TY_WORD_radians: return a * TY_PI / 180;
    case TY_WORD_rand: return draw(p, a, place);
    case TY_WORD_seed: return start_stream(p, a);
    case TY_WORD_sin: return sin(a);
    case TY_WORD_sinh: return sinh(a);
    case TY_WORD_tan: return tan(a);
    case TY_WORD_tanh: return tanh(a);
    default:
        if (a < 0)
            ty_fail(p->errors, place, "sqrt() of the negative number %g", a);
        return sqrt(a);
    }
}

void ty_push_number(ty_parser *p, const ty_number *number)
{
    TY_PUSH(&p->in->memory->working, p->in->numbers) = *number;
}

const ty_number *ty_pop_numbers(ty_parser *p, size_t count)
{
    p->in->numbers.count -= count;
    return p->in->numbers.items + p->in->numbers.count;
}

void ty_check_count(ty_parser *p, const char *callee, size_t count, size_t least, size_t most,
                    ty_place place)
{
    if (count >= least && count <= most)
        return;
    size_t wanted = count < least ? least : most;
    const char *bound = least == most ? "" : count < least ? "at least " : "at most ";
    ty_fail(p->errors, place, "%s takes %s%zu argument%s, but is given %zu", callee, bound, wanted,
            wanted == 1 ? "" : "s", count);
}

typedef struct call {
    ty_parser *p;
    ty_word word;
    const ty_number *arguments;
    size_t count;
    ty_place place;
} call;

static void takes(const call *c, size_t least, size_t most)
{
    ty_check_count(c->p, ty_word_spelling(c->word), c->count, least, most, c->place);
}

static double float_at(const call *c, size_t i)
{
    return ty_to_float(c->p, &c->arguments[i], c->place);
}

static ty_vec3 vector_at(const call *c, size_t i)
{
    return ty_to_vector(c->p, &c->arguments[i], c->place);
}

static double of_two_floats(const call *c)
{
    takes(c, 2, 2);
    double a = float_at(c, 0), b = float_at(c, 1);
    if (c->word == TY_WORD_div)
        return trunc(a / b) + 0.0;
    if (c->word == TY_WORD_mod)
        return fmod(a, b);
    if (a == 0 && b == 0)
        ty_fail(c->p->errors, c->place, "%s(0, 0) has no value", ty_word_spelling(c->word));
    return c->word == TY_WORD_pow ? pow(a, b) : atan2(a, b);
}

static double combine(ty_word word, double a, double b)
{
    switch (word) {
    case TY_WORD_min: return ty_min(b, a);
    case TY_WORD_max: return ty_max(b, a);
    case TY_WORD_bitwise_and: return (int32_t)(low_bits(a) & low_bits(b));
    case TY_WORD_bitwise_or: return (int32_t)(low_bits(a) | low_bits(b));
    default: return (int32_t)(low_bits(a) ^ low_bits(b));
    }
}

static double of_many_floats(const call *c)
{
    double result = float_at(c, 0);
    for (size_t i = 1; i < c->count; i++)
        result = combine(c->word, result, float_at(c, i));
    return result;
}

static double choose(const call *c)
{
    takes(c, 3, 4);
    double sign = float_at(c, 0);
    return float_at(c, sign < 0 ? 1 : sign == 0 ? 2 : c->count - 1);
}

static ty_vec3 normalize(const call *c, ty_vec3 a)
{
    double length = ty_length(a);
    if (length != 0)
        return ty_vec(a.x / length, a.y / length, a.z / length);
    ty_warn_once(c->p, c->place, "a vector of length zero has no direction");
    return a;
}

/* Rodrigues' formula. */
static ty_vec3 turn_about(ty_vec3 a, ty_vec3 axis, double degrees)
{
    double cosine = cos(ty_radians(degrees)), sine = sin(ty_radians(degrees));
    ty_vec3 turned = ty_step(ty_scale(a, cosine), ty_cross(axis, a), sine);
    return ty_step(turned, axis, ty_dot(axis, a) * (1 - cosine));
}

static ty_vec3 turbulence(const call *c)
{
    takes(c, 4, 4);
    ty_turbulence settings = {.lambda = (float)float_at(c, 0),
                              .omega = (float)float_at(c, 1),
                              .octaves = (int)ty_clamp(float_at(c, 2), 1, TY_MOST_OCTAVES)};
    return ty_turbulence_vector(&settings, vector_at(c, 3));
}

static ty_vec3 rotate(const call *c)
{
    takes(c, 2, 2);
    ty_transform rotation = ty_transform_rotate(vector_at(c, 1));
    return ty_matrix_point(&rotation.forward, vector_at(c, 0));
}

ty_number ty_call_builtin(ty_parser *p, ty_word word, const ty_number *arguments, size_t count,
                          ty_place place)
{
    const call *c = &(call){p, word, arguments, count, place};
    switch (word) {
    case TY_WORD_atan2:
    case TY_WORD_div:
    case TY_WORD_mod:
    case TY_WORD_pow: return ty_float(of_two_floats(c));
    case TY_WORD_select: return ty_float(choose(c));
    case TY_WORD_vlength: takes(c, 1, 1); return ty_float(ty_length(vector_at(c, 0)));
    case TY_WORD_vnormalize: takes(c, 1, 1); return ty_point(normalize(c, vector_at(c, 0)));
    case TY_WORD_vdot: takes(c, 2, 2); return ty_float(ty_dot(vector_at(c, 0), vector_at(c, 1)));
    case TY_WORD_vcross:
        takes(c, 2, 2);
        return ty_point(ty_cross(vector_at(c, 0), vector_at(c, 1)));
    case TY_WORD_vaxis_rotate:
        takes(c, 3, 3);
        return ty_point(turn_about(vector_at(c, 0), normalize(c, vector_at(c, 1)), float_at(c, 2)));
    case TY_WORD_vrotate: return ty_point(rotate(c));
    case TY_WORD_vturbulence: return ty_point(turbulence(c));
    default: return ty_float(of_many_floats(c));
    }
}
