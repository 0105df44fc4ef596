// what: the tone map follows the exposure, which also scales a fog's colour
// args: +W2 +H2
// expect-all: 0.2 0.5 0.8 0.002
// why: x/(1 + x) of a quarter of the colour
#version 3.7;
global_settings { assumed_gamma 1 tone_map "Reinhard" exposure -2 }
fog { rgb <1, 4, 16> distance 1 }
