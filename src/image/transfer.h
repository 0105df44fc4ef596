/* Transfer curves: how the numbers of a file or a scene stand for amounts of light. */
#ifndef TY_IMAGE_TRANSFER_H
#define TY_IMAGE_TRANSFER_H

#include <stdbool.h>

typedef enum ty_transfer_kind {
    TY_TRANSFER_NONE,  /* No curve is stated: numbers pass to and from it unchanged. */
    TY_TRANSFER_POWER, /* light = number ^ gamma */
    TY_TRANSFER_SRGB,  /* The piecewise curve of IEC 61966-2-1. */
    TY_TRANSFER_BT709, /* Those of ITU-R's television standards, which are near a power of 1.9. */
    TY_TRANSFER_BT2020
} ty_transfer_kind;

/* All zero states no curve. */
typedef struct ty_transfer {
    ty_transfer_kind kind;
    double gamma; /* Of a power; above zero. */
} ty_transfer;

static inline ty_transfer ty_transfer_power(double gamma)
{
    return (ty_transfer){.kind = TY_TRANSFER_POWER, .gamma = gamma};
}

static inline ty_transfer ty_transfer_srgb(void)
{
    return (ty_transfer){.kind = TY_TRANSFER_SRGB};
}

static inline bool ty_transfer_is_linear(ty_transfer curve)
{
    return curve.kind == TY_TRANSFER_NONE || (curve.kind == TY_TRANSFER_POWER && curve.gamma == 1);
}

/* From a number to light, and back. A curve that is not linear takes a negative value to 0. */
double ty_transfer_decode(ty_transfer curve, double number);
double ty_transfer_encode(ty_transfer curve, double light);

/* Whether ty_transfer_convert() changes nothing: the curves are equal, or one is not stated. */
bool ty_transfer_is_identity(ty_transfer from, ty_transfer to);

/* The gamma that is most like the curve; 2.2 if none is stated. */
double ty_transfer_nearest_power(ty_transfer curve);

/* The number that stands in `to` for the light that `number` stands for in `from`. */
double ty_transfer_convert(ty_transfer from, ty_transfer to, double number);

/* How the numbers of an image become the values that a scene sees. All zero leaves them as stored.
 */
typedef struct ty_decoding {
    ty_transfer from, to;
    const float
        *levels; /* For whole numbers, each one's value; NULL if the curves change nothing. */
} ty_decoding;

#endif
