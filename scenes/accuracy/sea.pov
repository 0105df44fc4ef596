// A cloud from above, with its shadow and its reflection on a calm sea.
#version 3.7;
#include "functions.inc"
global_settings { assumed_gamma 1 }
#ifndef (Multiple) #declare Multiple = on; #end

camera { location <0, 5, -8> right x*16/9 angle 50 look_at <0, 0.3, 0> }
light_source { <-1, 0.9, -0.2>*1e4 rgb <1, 0.9, 0.7>*1.9 parallel point_at 0 }
background { rgb <0.06, 0.14, 0.34> }

plane { y, 0 pigment { rgb <0.003, 0.03, 0.05> } finish { ambient 0 diffuse 1 reflection 0.4 } }

#declare Heap = function { 1 - sqrt(x*x/3 + pow(y - 1.2, 2)/0.55 + z*z) }
box {
  <-2.3, 0.9, -1.3>, <2.3, 2.2, 1.3>
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      physical
      multiple_scattering Multiple
      scattering { 5, rgb 12 eccentricity 0.85 }
      density { function { max(0, min(1, 8*Heap(x, y, z) + 2.4*f_snoise3d(3*x, 3*y, 3*z))) } }
    }
  }
}
