/* What `global_settings` and `#version` decide for the whole picture. */
#ifndef TY_SCENE_SETTINGS_H
#define TY_SCENE_SETTINGS_H

#include <stdbool.h>

#include "base/color.h"

/* The curve that a scene's colours are encoded with. */
typedef enum ty_working_gamma {
    TY_WORKING_GAMMA_NONE, /* They go into the file as they are. */
    TY_WORKING_GAMMA_POWER,
    TY_WORKING_GAMMA_SRGB,
} ty_working_gamma;

typedef struct ty_settings {
    ty_working_gamma working_gamma;
    double assumed_gamma; /* The power. */

    ty_rgb ambient_light, irid_wavelength;
    double adc_bailout;
    int max_trace_level;
    int noise_generator; /* 1 to 3, for patterns that name none. */
    int number_of_waves;
    double mm_per_unit; /* 0 if unstated. */

    /* The rules from before version 3.7. */
    bool legacy_opacity; /* A layer's opacity is 1 - filter * max(colour) - transmit. */
    bool legacy_sky;     /* The sky is clear under +UA, and its layers do not tint one another. */
} ty_settings;

extern const ty_settings ty_default_settings;

#endif
