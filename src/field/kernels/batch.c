/* Evaluation of a batch: each instruction runs down whole columns of points. */
#include "base/monitor.h"
#include "field/arithmetic.h"
#include "field/kernels/columns.h"

/* SLEEF's "cinz" functions give the same bits with every instruction set. */
#if defined(TY_X86) || defined(TY_NEON)
#include <sleef.h>
#if TY_DOUBLES == 8
#define LIBRARY(name, accuracy, ...) Sleef_cinz_##name##d8_##accuracy##avx512fnofma(__VA_ARGS__)
#elif TY_DOUBLES == 4
#define LIBRARY(name, accuracy, ...) Sleef_cinz_##name##d4_##accuracy##avx(__VA_ARGS__)
#elif defined(TY_X86)
#define LIBRARY(name, accuracy, ...) Sleef_cinz_##name##d2_##accuracy##sse2(__VA_ARGS__)
#else
#define LIBRARY(name, accuracy, ...) Sleef_cinz_##name##d2_##accuracy##advsimdnofma(__VA_ARGS__)
#endif
#else
#define LIBRARY(name, accuracy, ...) lane_by_lane((ty_op)step->code, a, b)
#endif

/* A longer batch is evaluated in parts, so that the registers stay in the nearest cache. */
enum { MOST_POINTS = 96, REGISTER_ROOM = 12288 };

/* A row is TY_BATCH_STEP points. A set of rows has a bit for each. */
enum { ROW_VECTORS = TY_BATCH_STEP / TY_DOUBLES, MOST_ROWS = MOST_POINTS / TY_BATCH_STEP };

/* Runs over a set of rows, with `row` as the index of each one's first vector. */
#define EACH_ROW(rows)                                                                             \
    for (size_t left = (rows), row; left && (row = (size_t)__builtin_ctzl(left) * ROW_VECTORS, 1); \
         left &= left - 1)

static ty_doubles lane_by_lane(ty_op op, ty_doubles a, ty_doubles b)
{
    for (int lane = 0; lane < TY_DOUBLES; lane++)
        a[lane] = ty_op_value(op, a[lane], b[lane], 0);
    return a;
}

TY_INLINE ty_doubles truth(ty_longs mask)
{
    return ty_doubles_keep(mask, ty_doubles_all(1));
}

TY_INLINE ty_doubles fraction(ty_doubles a)
{
    return a - ty_doubles_floor(a);
}

/* Right to 1e-8, and never above 1 for a negative argument. It is 0 below 1e-307. */
TY_INLINE ty_doubles exponential(ty_doubles a)
{
    const double to_whole = 0x1.8p52 + 1023; /* Leaves the biased exponent in the low bits. */
    a = ty_doubles_min(ty_doubles_all(709.5), ty_doubles_max(ty_doubles_all(-709), a));
    ty_doubles shifted = a * M_LOG2E + to_whole;
    ty_doubles r = a - (shifted - to_whole) * M_LN2, r2 = r * r;
    ty_doubles tail = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    ty_doubles series = 1 + (r + r2 * ((0.5 + r * (1.0 / 6)) + r2 * tail));
    return series * (ty_doubles)((TY_VECTOR(uint64_t, TY_DOUBLES))shifted << 52);
}

/* fmod(). Rounding could leave a result that is almost a multiple of `b` on the wrong side. */
TY_INLINE ty_doubles remainder_of(ty_doubles a, ty_doubles b)
{
    ty_doubles size = ty_doubles_abs(a), period = ty_doubles_abs(b);
    ty_doubles rest = size - ty_doubles_floor(size / period) * period, slack = size * 0x1p-40;
    ty_longs doubtful = ~((rest >= slack) & (rest < period - slack));
    rest = ty_doubles_signed(rest, a);
    return ty_longs_any(doubtful) ? ty_doubles_select(doubtful, lane_by_lane(TY_OP_MOD, a, b), rest)
                                  : rest;
}

TY_INLINE ty_doubles mix(ty_doubles a, ty_doubles b, ty_doubles t)
{
    return ty_doubles_select(t <= 0, a, ty_doubles_select(t >= 1, b, a + (b - a) * t));
}

TY_INLINE ty_doubles wrap(const ty_instruction *step, ty_doubles a)
{
    if (step->k[2] != TY_WRAP_PLAIN)
        a = ty_doubles_select(a > 1, fraction(a), a);
    if (step->k[0] != 0)
        a = a * step->k[0] + step->k[1];
    if (!ty_longs_any((a < 0) | (a >= TY_WRAP_PERIOD)))
        return a;
    if (step->k[0] != 0) {
        a -= ty_doubles_truncate(a * (1 / TY_WRAP_PERIOD)) * TY_WRAP_PERIOD;
        a = ty_doubles_min(ty_doubles_all(TY_WRAP_PERIOD), a);
    }
    return ty_doubles_select(a < 0, fraction(a), a);
}

/* The rows in which some point passes a guard. */
TY_INLINE unsigned rows_passing(const ty_instruction *guard, const ty_doubles *column,
                                unsigned rows)
{
    unsigned passing = 0;
    EACH_ROW (rows) {
        ty_longs any = {0};
        for (size_t i = row; i < row + ROW_VECTORS; i++)
            any |= (column[i] > guard->k[0]) & (column[i] < guard->k[1]);
        passing |= (unsigned)ty_longs_any(any) << row / ROW_VECTORS;
    }
    return passing;
}

/* These instructions take each run of neighbouring rows at once. */
TY_INLINE void run_wide(const ty_instruction *step, ty_doubles *registers, size_t length,
                        unsigned rows, bool independent)
{
    while (rows) {
        int first = __builtin_ctz(rows), count = __builtin_ctz(~(rows >> first));
        rows &= ~0u << (first + count);
        ty_doubles *start = registers + (size_t)first * ROW_VECTORS;
        ty_columns columns;
        columns.independent = independent;
        columns.length = (size_t)count * ROW_VECTORS;
        for (int i = 0; i < 3; i++)
            columns.in[i] = start + step->in[i] * length;
        for (int i = 0; i < step->results; i++)
            columns.out[i] = start + step->out[i] * length;
        if (step->code == TY_DO_NOISE)
            TY_KERNEL(ty_columns_noise)(step->data, &columns);
        else if (step->code == TY_DO_TURBULENCE)
            TY_KERNEL(ty_columns_turbulence)(step->data, &columns);
        else
            TY_KERNEL(ty_columns_look_up)(step, &columns);
    }
}

/* Fills the result's column with an expression of the operands a, b and c. */
#define EACH(...)                                                                                 \
    EACH_ROW (rows)                                                                               \
        TY_UNROLLED for (size_t i = 0; i < ROW_VECTORS; i++)                                      \
        {                                                                                         \
            __attribute__((unused)) ty_doubles a = as[row + i], b = bs[row + i], c = cs[row + i]; \
            out[row + i] = (__VA_ARGS__);                                                         \
        }                                                                                         \
    break

TY_INLINE void run_step(const ty_instruction *step, ty_doubles *registers, size_t length,
                        unsigned rows, bool independent)
{
    const ty_doubles *as = registers + step->in[0] * length, *bs = registers + step->in[1] * length;
    const ty_doubles *cs = registers + step->in[2] * length;
    ty_doubles *restrict out = registers + step->out[0] * length;
    const double *k = step->k;
    switch (step->code) {
    case TY_DO_ADD: EACH(a + b);
    case TY_DO_SUBTRACT: EACH(a - b);
    case TY_DO_MULTIPLY: EACH(a * b);
    case TY_DO_DIVIDE: EACH(a / b);
    case TY_DO_MOD: EACH(remainder_of(a, b));
    case TY_DO_POW: EACH(LIBRARY(pow, u10, a, b));
    case TY_DO_ATAN2: EACH(LIBRARY(atan2, u35, a, b));
    case TY_DO_MIN: EACH(ty_doubles_min(a, b));
    case TY_DO_MAX: EACH(ty_doubles_max(b, a));
    case TY_DO_LESS: EACH(truth(a < b));
    case TY_DO_LESS_EQUAL: EACH(truth(a <= b));
    case TY_DO_EQUAL: EACH(truth(a == b));
    case TY_DO_NOT_EQUAL: EACH(truth(a != b));
    case TY_DO_AND: EACH(truth((a != 0) & (b != 0)));
    case TY_DO_OR: EACH(truth((a != 0) | (b != 0)));
    case TY_DO_SELECT: EACH(ty_doubles_select(a < 0, b, c));
    case TY_DO_NEGATE: EACH(-a);
    case TY_DO_ABS: EACH(ty_doubles_abs(a));
    case TY_DO_SQUARE: EACH(a * a);
    case TY_DO_SQRT: EACH(ty_doubles_sqrt(a));
    case TY_DO_FLOOR: EACH(ty_doubles_floor(a));
    case TY_DO_CEIL: EACH(-ty_doubles_floor(-a));
    case TY_DO_TRUNCATE: EACH(ty_doubles_truncate(a));
    case TY_DO_FRACTION: EACH(fraction(a));
    case TY_DO_SINGLE:
        EACH(__builtin_convertvector(__builtin_convertvector(a, TY_VECTOR(float, TY_DOUBLES)),
                                     ty_doubles));
    case TY_DO_EXP: EACH(exponential(a));
    case TY_DO_LN: EACH(LIBRARY(log, u35, a));
    case TY_DO_LOG: EACH(LIBRARY(log10, u10, a));
    case TY_DO_SIN: EACH(ty_doubles_min(ty_doubles_all(1), LIBRARY(sin, u35, a)));
    case TY_DO_COS: EACH(ty_doubles_min(ty_doubles_all(1), LIBRARY(cos, u35, a)));
    case TY_DO_TAN: EACH(LIBRARY(tan, u35, a));
    case TY_DO_ASIN: EACH(LIBRARY(asin, u35, a));
    case TY_DO_ACOS: EACH(LIBRARY(acos, u35, a));
    case TY_DO_ATAN: EACH(LIBRARY(atan, u35, a));
    case TY_DO_TANH: EACH(LIBRARY(tanh, u35, a));
    case TY_DO_SINH:
    case TY_DO_COSH:
    case TY_DO_ASINH:
    case TY_DO_ACOSH:
    case TY_DO_ATANH: EACH(lane_by_lane((ty_op)step->code, a, b));
    case TY_DO_CONSTANT: EACH(ty_doubles_all(k[0]));
    case TY_DO_SURFACE: EACH(ty_doubles_all(0));
    case TY_DO_COPY: EACH(a);
    case TY_DO_AFFINE:
        if (step->operands == 1) {
            EACH(k[0] * a + k[3]);
        }
        if (step->operands == 2) {
            EACH(k[0] * a + (k[1] * b + k[3]));
        }
        EACH(k[0] * a + (k[1] * b + (k[2] * c + k[3])));
    case TY_DO_LENGTH: EACH(ty_doubles_sqrt(a * a + b * b + c * c));
    case TY_DO_SATURATE: EACH(ty_doubles_clamp(a, 0, 1));
    case TY_DO_DEFINED: EACH(ty_doubles_keep(a <= INFINITY, a));
    case TY_DO_MIX: EACH(mix(a, b, c));
    case TY_DO_WRAP: EACH(wrap(step, a));
    case TY_DO_RAMP:
    case TY_DO_NOISE:
    case TY_DO_TURBULENCE:
    case TY_DO_VOXELS:
    case TY_DO_PROCEDURE: run_wide(step, registers, length, rows, independent); break;
    case TY_DO_GUARD:
    case TY_DO_REPEAT:
    case TY_DO_MARK: break;
    }
}

/* A guarded block runs for the rows that need it. Each block that has left some out is on a stack.
 */
TY_INLINE void run(const ty_field *field, ty_doubles *registers, size_t length, bool independent)
{
    const ty_instruction *first = field->instructions, *next = first;
    struct {
        const ty_instruction *end;
        unsigned rows;
    } blocks[MOST_ROWS], block = {first + field->count, (1u << length / ROW_VECTORS) - 1};
    for (size_t depth = 0;;) {
        if (next >= block.end) {
            if (depth == 0)
                return;
            block = blocks[--depth];
            continue;
        }
        const ty_instruction *step = next++;
        unsigned rows = length == ROW_VECTORS ? 1 : block.rows;
        if (step->code < TY_DO_GUARD) {
            run_step(step, registers, length, rows, independent);
        } else if (step->code == TY_DO_REPEAT) {
            ty_check_cancel_here();
            next = first + step->target;
        } else {
            unsigned passing = rows_passing(step, registers + step->in[0] * length, rows);
            if (passing == 0) {
                next = first + step->target;
            } else if (passing != rows) {
                blocks[depth++] = block;
                block.end = first + step->target, block.rows = passing;
            }
        }
    }
}

TY_INLINE void run_part(const ty_field *field, const ty_points *points, size_t start, size_t count,
                        float *const *channels)
{
    size_t length = count / TY_DOUBLES;
    ty_doubles registers[field->registers * length];
    for (size_t i = 0, at = start; i < length; i++, at += TY_DOUBLES) {
        memcpy(&registers[i], points->x + at, sizeof *registers);
        memcpy(&registers[length + i], points->y + at, sizeof *registers);
        memcpy(&registers[2 * length + i], points->z + at, sizeof *registers);
    }
    run(field, registers, length, points->independent);
    for (int channel = 0; channel < field->channels; channel++)
        for (size_t i = 0; i < length; i += TY_GROUP) {
            ty_floats values = ty_floats_narrow(registers + field->outputs[channel] * length + i);
            memcpy(channels[channel] + start + i * TY_DOUBLES, &values, sizeof values);
        }
}

/* The shortest batch has a copy of the interpreter to itself, with no loops over columns. */
static void batch(const ty_field *field, const ty_points *points, float *const *channels)
{
    if (points->count == TY_BATCH_STEP) {
        run_part(field, points, 0, TY_BATCH_STEP, channels);
        return;
    }
    size_t most = field->registers * MOST_POINTS <= REGISTER_ROOM ? MOST_POINTS : TY_BATCH_STEP;
    for (size_t start = 0; start < points->count; start += most)
        run_part(field, points, start, points->count - start < most ? points->count - start : most,
                 channels);
}

const ty_field_kernels TY_KERNEL(ty_field_kernels) = {.batch = batch,
                                                      .noise = &TY_KERNEL(ty_noise_kernels)};
