/* The tape of a compiled field: instructions that read and write numbered registers. */
#ifndef TY_FIELD_TAPE_TAPE_H
#define TY_FIELD_TAPE_TAPE_H

#include "field/bounds.h"
#include "field/field.h"

/* The instructions beyond TY_ARITHMETIC, in the same form. Their operands are a, b and c.
 *
 * Skipping a guarded block saves time and changes nothing, so a batch runs it for each
 * TY_BATCH_STEP points of which one needs it. */
#define TY_STEPS(X)                                                                    \
    X(CONSTANT, 0, 0.2) /* k[0] */                                                     \
    X(SURFACE, 0, 0.2)  /* The ty_surface_input k[0]. */                               \
    X(COPY, 1, 0.2)     /* a */                                                        \
    X(AFFINE, 3, 0.4)   /* k[0] a + k[1] b + k[2] c + k[3], of as many as it has. */   \
    X(LENGTH, 3, 1)     /* |(a, b, c)| */                                              \
    X(SATURATE, 1, 0.3) /* a, limited to [0, 1]; 0 for NaN. */                         \
    X(DEFINED, 1, 0.3)  /* a; 0 for NaN. */                                            \
    X(MIX, 3, 0.5)      /* From a, where c is 0, to b, where c is 1. */                \
    X(WRAP, 1, 0.8)     /* Frequency k[0] and phase k[1], for the ty_wrapping k[2]. */ \
    X(RAMP, 1, 1.5)     /* The channels of a ty_ramp. */                               \
    X(NOISE, 3, 8)      /* The sum of scalar ty_octaves; the cost is of each. */       \
    X(TURBULENCE, 3, 9) /* The sum of vector ty_octaves, likewise. */                  \
    X(VOXELS, 3, 4)     /* The value of ty_voxels. */                                  \
    X(PROCEDURE, 3, 0)  /* The results of a ty_procedure. */                           \
    X(GUARD, 1, 0.3)    /* Goes to `target` unless k[0] < a < k[1]. */                 \
    X(REPEAT, 0, 20)    /* Goes back to `target`. */                                   \
    X(MARK, 0, 0)       /* Only while building: an input, a further result, a label. */

#define TY_CODE_ENUMERATOR(name, operands, cost) TY_DO_##name,

/* It begins with the values of ty_op. */
typedef enum ty_code { TY_ARITHMETIC(TY_CODE_ENUMERATOR) TY_STEPS(TY_CODE_ENUMERATOR) } ty_code;

#define TY_CODE_CASE(name, operands, cost) case TY_DO_##name:

typedef enum ty_surface_input {
    TY_SURFACE_NORMAL = 0,
    TY_SURFACE_DIRECTION = 3,
    TY_SURFACE_WORLD = 6,
    TY_SURFACE_U = 9,
    TY_SURFACE_V
} ty_surface_input;

/* Gradients and functions wrap once more than other patterns, before their frequency acts. */
typedef enum ty_wrapping { TY_WRAP_PLAIN, TY_WRAP_GRADIENT, TY_WRAP_FUNCTION } ty_wrapping;

/* A function of a point that is better written in C than as instructions. */
typedef struct ty_procedure {
    void (*evaluate)(const void *data, ty_vec3 point, double *results);
    /* The box may be infinite. */
    void (*bound)(const void *data, ty_box box, ty_range *results);
    int results;
    double cost;
    bool has_cells;  /* Whether it has detail at the size of one unit. */
    bool is_voronoi; /* Its data is a ty_voronoi, and its results are the raised distances. */
    bool is_fractal; /* Its data is the ty_pattern of an escape-time fractal. */
    bool opens_loop; /* Its point is the first and last counter, and whether the loop is needed. */
} ty_procedure;

typedef struct ty_instruction {
    ty_code code;
    uint16_t operands, results;
    uint32_t in[3];
    uint32_t target;
    double k[4];
    const void *data;
    const ty_procedure *procedure;
    uint16_t out[TY_MOST_CHANNELS]; /* Never among `in`. */
} ty_instruction;

static inline bool ty_reads_a_table(const ty_instruction *step)
{
    return step->code == TY_DO_NOISE || step->code == TY_DO_TURBULENCE ||
           step->code == TY_DO_VOXELS;
}

/* Where a physical density is cut off, so that a pole or an overflow leaves sums finite. */
#define TY_DENSEST 1e15

/* Registers live on the evaluating thread's stack. */
enum { TY_MOST_REGISTERS = 8192 };

struct ty_field {
    const ty_instruction *instructions;
    size_t count;
    size_t inputs;    /* The first registers hold the point, or a function's arguments. */
    size_t registers; /* At least 3. */
    int channels;
    uint16_t outputs[TY_MOST_CHANNELS];
    bool reads_uv, reads_view, suits_batches;
    bool undefined; /* A pattern was folded into no number. */
    int object_depth;
    const struct ty_field_kernels *kernels;
};

/* What an evaluation at one point is given, and what it notes. */
typedef struct ty_eval_state {
    const ty_eval_point *at;                /* NULL for no surface. */
    const struct ty_field_kernels *kernels; /* NULL for exact noise. */
    int noise_generator;                    /* For octaves that name none. */
    bool undefined;                         /* Whether a pattern gave no number. */
    bool wrapped;                           /* Whether a function left [0, 1], */
    double wrapped_value;                   /* and with what value. */
} ty_eval_state;

void ty_tape_run(const ty_field *field, const double *inputs, ty_eval_state *state,
                 double *channels);

/* One instruction that is no jump, on the given operands. */
void ty_instruction_run(const ty_instruction *instruction, ty_vec3 operands, double *results);
void ty_instruction_bound(const ty_instruction *step, const ty_bounds in[3], ty_bounds *results);

/* Rough nanoseconds for each point of a batch. */
double ty_instruction_cost(const ty_instruction *step);

#endif
