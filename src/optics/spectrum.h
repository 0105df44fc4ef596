/* From spectra to linear sRGB, under daylight. */
#ifndef TY_OPTICS_SPECTRUM_H
#define TY_OPTICS_SPECTRUM_H

/* The visible wavelengths, a nanometre apart. */
enum { TY_SHORTEST_NM = 380, TY_WAVELENGTHS = 401 };

typedef struct ty_spectral_weight {
    double rgb[3]; /* A pure colour lies outside the gamut, so some are negative. */
} ty_spectral_weight;

/* Stores what each wavelength of D65 adds to the colour. Each channel sums to 1. */
void ty_spectrum_weights(ty_spectral_weight weights[TY_WAVELENGTHS]);

static inline double ty_luminance(const double rgb[3])
{
    return 0.2126729 * rgb[0] + 0.7151522 * rgb[1] + 0.0721749 * rgb[2];
}

#endif
