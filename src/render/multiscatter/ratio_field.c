#include "render/multiscatter/ratio_field.h"

void ty_ratio_sums_add(ty_ratio_sums *sums, float knot, ty_rgba found, ty_rgba model)
{
    int first = (int)knot;
    for (int lane = first; lane <= first + 1; lane++) {
        float weight = 1 - fabsf(knot - (float)lane);
        for (int c = 0; c < 3; c++) {
            sums->found[c][lane] += weight * found[c];
            sums->model[c][lane] += weight * model[c];
            sums->found_squares[c][lane] += weight * found[c] * found[c];
            sums->products[c][lane] += weight * found[c] * model[c];
            sums->model_squares[c][lane] += weight * model[c] * model[c];
        }
    }
}

bool ty_ratio_field_is_empty(const ty_ratio_field *field)
{
    for (int y = 0; y < field->height; y++)
        if (field->rows[y])
            return false;
    return true;
}
