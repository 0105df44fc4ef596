// what: a mirror behind a medium that passes almost nothing still shows what is bright enough
// why: 4000 * exp(-9): the slab is crossed once, and the mirror turns the ray aside
// expect-all: 0.4936 0.4936 0.4936 0.003
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location -5*z right x up y }
box { <-1, -1, -4>, <1, 1, -3> hollow pigment { rgbt 1 } interior { media { absorption 9 } } }
plane { -z, 0 rotate -45*y hollow pigment { rgb 0 } finish { reflection 1 } }
plane { -x, -9 hollow pigment { rgb 1 } finish { emission 4000 ambient 0 diffuse 0 } }
