/* Evaluation at one point. */
#include <string.h>

#include "base/monitor.h"
#include "field/arithmetic.h"
#include "field/tape/kernels.h"
#include "field/tape/ramp.h"

static double surface_input(const ty_eval_point *at, int input)
{
    if (!at)
        return 0;
    if (input >= TY_SURFACE_U)
        return input == TY_SURFACE_U ? at->u : at->v;
    const ty_vec3 *vectors[] = {&at->normal, &at->direction, &at->world};
    return vectors[input / 3]->at[input % 3];
}

static double affine(const ty_instruction *step, double a, double b, double c)
{
    double sum = step->k[0] * a;
    if (step->operands > 1)
        sum += step->k[1] * b;
    if (step->operands > 2)
        sum += step->k[2] * c;
    return sum + step->k[3];
}

static double defined(double value, ty_eval_state *state)
{
    if (!isnan(value))
        return value;
    state->undefined = true;
    return 0;
}

static double wrap(const ty_instruction *step, double value, ty_eval_state *state)
{
    state->undefined |= !isfinite(value);
    if (step->k[2] == TY_WRAP_FUNCTION && (value < 0 || value > 1)) {
        state->wrapped = true;
        state->wrapped_value = value;
    }
    if (step->k[2] != TY_WRAP_PLAIN && value > 1)
        value = ty_fraction(value);
    if (step->k[0] != 0) {
        value = value * step->k[0] + step->k[1];
        value = ty_min(TY_WRAP_PERIOD, value - trunc(value / TY_WRAP_PERIOD) * TY_WRAP_PERIOD);
    }
    return value < 0 ? ty_fraction(value) : value;
}

static double noise(const ty_octaves *octaves, ty_vec3 point, const ty_eval_state *state)
{
    if (state->kernels)
        return state->kernels->noise->scalar(octaves, &point);
    return ty_octaves_scalar(octaves, point,
                             octaves->generator ? octaves->generator : state->noise_generator);
}

/* The instructions that have several results. */
static void run_wide(const ty_instruction *step, ty_vec3 point, const ty_eval_state *state,
                     double *registers)
{
    double results[TY_MOST_CHANNELS];
    if (step->code == TY_DO_RAMP)
        ty_ramp_value(step->data, point.x, results);
    else if (step->code == TY_DO_PROCEDURE)
        step->procedure->evaluate(step->data, point, results);
    else if (state->kernels)
        state->kernels->noise->vector(step->data, &point, results);
    else
        ty_octaves_vector(step->data, point, results);
    for (int i = 0; i < step->results; i++)
        registers[step->out[i]] = results[i];
}

#define ARITHMETIC_CASE(name, operands, cost) \
    case TY_DO_##name: *out = ty_arithmetic(TY_OP_##name, a, b, c); break;

static void run(const ty_instruction *first, size_t count, double *registers, ty_eval_state *state)
{
    for (const ty_instruction *next = first; next < first + count;) {
        const ty_instruction *step = next++;
        double a = registers[step->in[0]], b = registers[step->in[1]], c = registers[step->in[2]];
        double *out = &registers[step->out[0]];
        switch (step->code) {
            TY_ARITHMETIC(ARITHMETIC_CASE)
        case TY_DO_CONSTANT: *out = step->k[0]; break;
        case TY_DO_SURFACE: *out = surface_input(state->at, (int)step->k[0]); break;
        case TY_DO_COPY: *out = a; break;
        case TY_DO_AFFINE: *out = affine(step, a, b, c); break;
        case TY_DO_LENGTH: *out = ty_length(ty_vec(a, b, c)); break;
        case TY_DO_SATURATE: *out = ty_clamp(defined(a, state), 0, 1); break;
        case TY_DO_DEFINED: *out = defined(a, state); break;
        case TY_DO_MIX: *out = c <= 0 ? a : c >= 1 ? b : ty_lerp(a, b, c); break;
        case TY_DO_WRAP: *out = wrap(step, a, state); break;
        case TY_DO_NOISE: *out = noise(step->data, ty_vec(a, b, c), state); break;
        case TY_DO_VOXELS: *out = ty_voxels_value(step->data, ty_vec(a, b, c)); break;
        case TY_DO_RAMP:
        case TY_DO_TURBULENCE:
        case TY_DO_PROCEDURE: run_wide(step, ty_vec(a, b, c), state, registers); break;
        case TY_DO_GUARD:
            next = a > step->k[0] && a < step->k[1] ? next : first + step->target;
            break;
        case TY_DO_REPEAT:
            ty_check_cancel_here();
            next = first + step->target;
            break;
        case TY_DO_MARK: break;
        }
    }
}

void ty_instruction_run(const ty_instruction *instruction, ty_vec3 operands, double *results)
{
    double registers[3 + TY_MOST_CHANNELS] = {operands.x, operands.y, operands.z};
    ty_instruction step = *instruction;
    for (uint32_t i = 0; i < 3; i++)
        step.in[i] = i;
    for (int i = 0; i < TY_MOST_CHANNELS; i++)
        step.out[i] = (uint16_t)(3 + i);
    run(&step, 1, registers, &(ty_eval_state){0});
    memcpy(results, registers + 3, step.results * sizeof *results);
}

void ty_tape_run(const ty_field *field, const double *inputs, ty_eval_state *state,
                 double *channels)
{
    double registers[field->registers];
    for (size_t i = 0; i < 3; i++)
        registers[i] = i < field->inputs ? inputs[i] : 0;
    for (size_t i = 3; i < field->inputs; i++)
        registers[i] = inputs[i];
    run(field->instructions, field->count, registers, state);
    for (int i = 0; i < field->channels; i++)
        channels[i] = registers[field->outputs[i]];
}

void ty_field_exact(const ty_field *field, const ty_eval_point *at, double *channels)
{
    ty_tape_run(field, at->point.at, &(ty_eval_state){.at = at}, channels);
}

void ty_field_sample(const ty_field *field, const ty_eval_point *at, double *channels)
{
    ty_eval_state state = {.at = at, .kernels = field->kernels};
    ty_tape_run(field, at->point.at, &state, channels);
    ty_error_context *errors =
        state.undefined || field->undefined ? ty_innermost_error_context() : NULL;
    if (errors)
        ty_note_undefined(errors, errors->doing);
}

ty_color ty_field_color(const ty_field *field, const ty_eval_point *at)
{
    double channels[TY_MOST_CHANNELS] = {0};
    ty_field_sample(field, at, channels);
    ty_color color;
    for (int i = 0; i < TY_MOST_CHANNELS; i++)
        color.at[i] = (float)channels[i];
    return color;
}

double ty_field_value(const ty_field *field, ty_vec3 point)
{
    double channels[TY_MOST_CHANNELS] = {0};
    ty_tape_run(field, point.at, &(ty_eval_state){0}, channels);
    return channels[0];
}

bool ty_field_wraps(const ty_field *field, ty_vec3 point, double *value)
{
    double channels[TY_MOST_CHANNELS];
    ty_eval_state state = {0};
    ty_tape_run(field, point.at, &state, channels);
    if (state.wrapped)
        *value = state.wrapped_value;
    return state.wrapped;
}

bool ty_field_is_undefined(const ty_field *field, ty_vec3 point)
{
    double channels[TY_MOST_CHANNELS] = {0};
    ty_eval_state state = {0};
    ty_tape_run(field, point.at, &state, channels);
    return state.undefined || field->undefined || channels[0] == TY_DENSEST;
}
