// Shapes under a low sun, whose shadows the sky fills.
#version 3.7;
global_settings { assumed_gamma 1 exposure 1 }
#include "air.inc"
#default { finish { ambient 0 diffuse 1 } }

camera { location <1, 2.2, -9>/1000 right x*16/9 angle 55 look_at <0, 1.2, 0>/1000 }
light_source { vrotate(z, <-14, -65, 0>)*1e6 rgb 1 parallel point_at 0 }

union {
  box { <-8, 0, -5>, <8, 0.02, 6> pigment { rgb 0.5 } }
  sphere { <-2.5, 1, 0>, 1 }
  sphere { <0.3, 0.15, -3>, 0.13 }
  difference { box { <0.5, 0, 0>, <4, 2.6, 2.5> } box { <0.9, -1, -1>, <3.6, 2.2, 2.1> } }
  cylinder { <-0.7, 0, 2>, <-0.7, 3, 2>, 0.2 }
  pigment { rgb 0.6 }
  scale 0.001
}
