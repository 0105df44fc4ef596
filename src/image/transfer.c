#include "image/transfer.h"

#include <math.h>

static bool is_linear(ty_transfer curve)
{
    return curve.kind == TY_TRANSFER_NONE || (curve.kind == TY_TRANSFER_POWER && curve.gamma == 1);
}

double ty_transfer_decode(ty_transfer curve, double number)
{
    if (is_linear(curve))
        return number;
    if (number <= 0)
        return 0;
    if (curve.kind == TY_TRANSFER_POWER)
        return pow(number, curve.gamma);
    return number <= 0.04045 ? number / 12.92 : pow((number + 0.055) / 1.055, 2.4);
}

double ty_transfer_encode(ty_transfer curve, double light)
{
    if (is_linear(curve))
        return light;
    if (light <= 0)
        return 0;
    if (curve.kind == TY_TRANSFER_POWER)
        return pow(light, 1 / curve.gamma);
    return light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

bool ty_transfer_is_identity(ty_transfer from, ty_transfer to)
{
    if (from.kind == TY_TRANSFER_NONE || to.kind == TY_TRANSFER_NONE)
        return true;
    return from.kind == to.kind && (from.kind == TY_TRANSFER_SRGB || from.gamma == to.gamma);
}

double ty_transfer_convert(ty_transfer from, ty_transfer to, double number)
{
    if (ty_transfer_is_identity(from, to))
        return number;
    return ty_transfer_encode(to, ty_transfer_decode(from, number));
}
