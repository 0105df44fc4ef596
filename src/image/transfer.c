#include "image/transfer.h"

#include <math.h>

/* A line of that slope up to the knee, in light, and then a power that is scaled to pass through 1.
 */
typedef struct piecewise {
    double slope, knee, scale, exponent;
} piecewise;

static const piecewise piecewise_curves[] = {
    [TY_TRANSFER_SRGB] = {12.92, 0.0031308, 1.055, 2.4},
    [TY_TRANSFER_BT709] = {4.5, 0.018, 1.099, 1 / 0.45},
    [TY_TRANSFER_BT2020] = {4.5, 0.018053968510807, 1.09929682680944, 1 / 0.45},
};

double ty_transfer_decode(ty_transfer curve, double number)
{
    if (ty_transfer_is_linear(curve))
        return number;
    if (number <= 0)
        return 0;
    if (curve.kind == TY_TRANSFER_POWER)
        return pow(number, curve.gamma);
    const piecewise *own = &piecewise_curves[curve.kind];
    return number <= own->knee * own->slope
               ? number / own->slope
               : pow((number + own->scale - 1) / own->scale, own->exponent);
}

double ty_transfer_encode(ty_transfer curve, double light)
{
    if (ty_transfer_is_linear(curve))
        return light;
    if (light <= 0)
        return 0;
    if (curve.kind == TY_TRANSFER_POWER)
        return pow(light, 1 / curve.gamma);
    const piecewise *own = &piecewise_curves[curve.kind];
    return light <= own->knee ? light * own->slope
                              : own->scale * (pow(light, 1 / own->exponent) - 1) + 1;
}

bool ty_transfer_is_identity(ty_transfer from, ty_transfer to)
{
    if (from.kind == TY_TRANSFER_NONE || to.kind == TY_TRANSFER_NONE)
        return true;
    return from.kind == to.kind && (from.kind != TY_TRANSFER_POWER || from.gamma == to.gamma);
}

double ty_transfer_nearest_power(ty_transfer curve)
{
    if (curve.kind == TY_TRANSFER_POWER)
        return curve.gamma;
    return curve.kind == TY_TRANSFER_BT709 || curve.kind == TY_TRANSFER_BT2020 ? 1.9 : 2.2;
}

double ty_transfer_convert(ty_transfer from, ty_transfer to, double number)
{
    if (ty_transfer_is_identity(from, to))
        return number;
    return ty_transfer_encode(to, ty_transfer_decode(from, number));
}
