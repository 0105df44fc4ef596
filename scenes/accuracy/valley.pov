// Fog fills a valley, and a low sun throws the shadows of the hills across it.
#version 3.7;
#include "functions.inc"
global_settings { assumed_gamma 1 }
#ifndef (Multiple) #declare Multiple = on; #end
#default { pigment { rgb <0.12, 0.17, 0.07> } finish { ambient 0 diffuse 1 } }

camera { location <0, 3.2, -11> right x*16/9 angle 55 look_at <0, 1, 0> }
light_source { vrotate(z, <-11, 62, 0>)*1e4 rgb <1, 0.62, 0.32>*1.7 parallel point_at 0 }
sky_sphere {
  pigment { gradient y color_map { [0 rgb <0.6, 0.42, 0.3>] [0.2 rgb <0.14, 0.22, 0.42>] } }
}

plane { y, 0 }
#for (I, 0, 9)
  sphere {
    0, 1
    scale <5, 2.2 + 0.5*sin(2*I) + 0.1*I, 2.6>
    rotate 25*sin(5*I)*y
    translate <pow(-1, I)*(7.5 - 0.4*I), 0, 3*I - 3>
  }
#end

box {
  <-15, 0, -12>, <15, 1.6, 28>
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      physical
      multiple_scattering Multiple
      scattering { 5, rgb 2.5 eccentricity 0.75 }
      density { function { max(0, min(1, 2*(1.05 + 0.5*f_noise3d(x, 2*y, z) - y))) } }
    }
  }
}
