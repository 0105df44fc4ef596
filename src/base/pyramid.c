#include "base/pyramid.h"

#include <string.h>

#include "base/monitor.h"

/* The coarse cells, along one side, that a fine one is shared among. */
typedef struct taps {
    int count;
    size_t at[3];
    float weights[3];
} taps;

/* Coarse cell i lies on fine cell 2 i. */
static inline taps taps_of(int cell, int fine_side, int coarse_side)
{
    size_t half = (size_t)cell / 2, last = (size_t)coarse_side - 1;
    if (coarse_side == fine_side)
        return (taps){1, {(size_t)cell}, {1}};
    if (cell % 2 != 0)
        return (taps){2, {half, half + 1}, {0.5f, 0.5f}};
    return (taps){3, {half - (half > 0), half, half + (half < last)}, {0.125f, 0.75f, 0.125f}};
}

ty_level ty_level_create(ty_arena *arena, int width, int height)
{
    ty_level level = {width, height, NULL};
    level.cells = TY_NEW_ARRAY(arena, ty_rgba, ty_level_size(&level));
    return level;
}

ty_level ty_level_reduce(ty_arena *arena, const ty_level *fine, int width, int height)
{
    ty_level coarse = ty_level_create(arena, width, height);
    const ty_rgba *cell = fine->cells;
    for (int y = 0; y < fine->height; y++) {
        ty_check_cancel(arena->errors);
        taps down = taps_of(y, fine->height, height);
        for (int x = 0; x < fine->width; x++, cell++) {
            taps across = taps_of(x, fine->width, width);
            for (int j = 0; j < down.count; j++)
                for (int i = 0; i < across.count; i++)
                    coarse.cells[down.at[j] * (size_t)width + across.at[i]] +=
                        *cell * (down.weights[j] * across.weights[i]);
        }
    }
    return coarse;
}

void ty_level_expand_row(const ty_level *coarse, const ty_level *fine, int y)
{
    ty_rgba *cell = fine->cells + (size_t)y * (size_t)fine->width;
    taps down = taps_of(y, fine->height, coarse->height);
    for (int x = 0; x < fine->width; x++, cell++) {
        taps across = taps_of(x, fine->width, coarse->width);
        ty_rgba sum = {0};
        for (int j = 0; j < down.count; j++)
            for (int i = 0; i < across.count; i++)
                sum += coarse->cells[down.at[j] * (size_t)coarse->width + across.at[i]] *
                       (down.weights[j] * across.weights[i]);
        *cell += sum;
    }
}

void ty_level_expand(const ty_level *coarse, ty_level *fine)
{
    memset(fine->cells, 0, ty_level_size(fine) * sizeof *fine->cells);
    for (int y = 0; y < fine->height; y++)
        ty_level_expand_row(coarse, fine, y);
}
