#include "render/path/majorant_grid.h"

/* A cell is split while its bounds leave more than this optical depth uncertain. */
static const double most_uncertain = 0.7;

/* One that the camera sees under a smaller angle than this may leave more. */
static const double least_angle = 1.0 / 128, most_uncertain_far = 16;

static bool splits(const ty_bounds_grid *grid, const ty_bounds_cell *cell)
{
    const ty_medium *medium = grid->medium;
    double sigma = fmaxf(fmaxf(ty_rgb_peak(medium->sigma_t), ty_rgb_peak(medium->sigma_s)),
                         ty_rgb_peak(medium->emission));
    bool far = grid->symmetry == TY_FIELD_GENERAL &&
               cell->crossing <
                   least_angle * ty_length(ty_sub(ty_box_centre(cell->box), grid->sampling->eye));
    return cell->spread * sigma * cell->crossing > (far ? most_uncertain_far : most_uncertain);
}

ty_bounds_grid ty_majorant_grid(const ty_medium *medium, const ty_sampling_context *sampling)
{
    ty_bounds_grid grid = ty_bounds_grid_make(medium, sampling, splits);
    grid.needs_finite_bounds = true;
    return grid;
}
