// what: the wave functions with negative values, amplitudes and frequencies
#version 3.7;
#include "functions.inc"
#macro Show(V, A, F)
  #debug concat(str(f_scallop_wave(V, A, F), 0, 6), " ", str(f_sine_wave(V, A, F), 0, 6), "\n")
#end
Show(0.3, -2, 1) Show(0.3, 2, -1) Show(-0.3, -2, 1.7) Show(1.3, -2, 1) Show(1.3, 2, 1)
