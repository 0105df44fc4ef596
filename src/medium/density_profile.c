#include "medium/density_profile.h"

size_t ty_density_profile_layer(const ty_density_profile *profile, double coordinate)
{
    size_t low = 0;
    for (size_t count = profile->layers.count; count > 1; count -= count / 2)
        low += profile->layers.items[low + count / 2 - 1].top <= coordinate ? count / 2 : 0;
    return low;
}

/* Neighbouring rays mostly fall in the same cell, so the previous `cell` is tried first. */
static const ty_profile_cell *find_cell(const ty_density_profile *profile,
                                        const ty_profile_cell *cell, double coordinate)
{
    if (coordinate >= cell->span.low && coordinate < cell->span.high)
        return cell;
    cell = profile->cells.items;
    for (size_t count = profile->cells.count; count > 1; count -= count / 2)
        cell += cell[count / 2].span.low <= coordinate ? count / 2 : 0;
    return cell;
}

void ty_density_profile_add_columns(const ty_density_profile *profile, int channels,
                                    const ty_height_spans *spans, ty_float8 columns[3], int count)
{
    const ty_profile_cell *first = profile->cells.items, *last = first;
    for (int i = 0; i < count; i++) {
        if (spans->length[i] <= 0)
            continue;
        first = find_cell(profile, first, spans->from[i]);
        last = find_cell(profile, last, spans->to[i]);
        double from = ty_clamp(spans->from[i], first->span.low, first->span.high);
        double to = ty_clamp(spans->to[i], last->span.low, last->span.high);
        for (int c = 0; c < channels; c++) {
            double mean = first == last ? ty_profile_cell_density(first, c, (from + to) / 2)
                                        : (ty_profile_cell_column(last, c, to) -
                                           ty_profile_cell_column(first, c, from)) /
                                              (spans->to[i] - spans->from[i]);
            columns[c][i] += (float)(mean * spans->length[i]);
        }
    }
}
