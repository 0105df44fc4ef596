// what: a glowing slab half way into uniform fog, before a wall
// args: +W4 +H4
// expect-all: 0.68964 0.50569 0.50569 0.004
// why: the fog gives 0.8 (1 - exp(-1)), the slab 0.30327 exp(-0.5) in red, and the wall nothing
#version 3.7;
global_settings { assumed_gamma 1 }
#include "fog.inc"
camera { orthographic location 0 direction z right 0.001*x up 0.001*y }
Height_Fog(Density = 0.01)
box { <-1, -1, 49.5>, <1, 1, 50.5> hollow pigment { rgbt 1 } interior { media { emission 0.30327*x } } }
plane { -z, -100 pigment { rgb 0 } }
