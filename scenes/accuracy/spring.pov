// Steam rises from a hot spring in a snowfield. The sun is low, so the sky lights most of the snow.
#version 3.7;
#include "functions.inc"
global_settings { assumed_gamma 1 }
#include "air.inc"
#default { pigment { rgb 0.9 } finish { ambient 0 diffuse 1 } }

camera { location <0, 2.2, -8>/1000 right x*16/9 angle 55 look_at <0.3, 1.4, 0>/1000 }
light_source { vrotate(z, <-4, -105, 0>)*1e6 rgb 4.5 parallel point_at 0 }

#declare Plume = function { 0.6 + 0.15*y - sqrt(pow(x - 0.1*y*y, 2) + z*z) }
union {
  cylinder { -y, 0.01*y, 5000 }
  #for (I, 0, 6) sphere { 0, 1 scale <1.6, 0.3 + 0.04*I, 1> translate 4*x rotate -33*I*y } #end
  disc { 0.02*y, y, 1.1 pigment { rgb <0.03, 0.2, 0.22> } }
  box {
    <-1.3, 0, -1.6>, <2.8, 3.4, 1.6>
    hollow
    pigment { rgbt 1 }
    interior {
      media {
        physical
        multiple_scattering Multiple
        scattering { 5, rgb 6000 eccentricity 0.8 }
        density {
          function { max(0, min(1, min(3*Plume(x, y, z), 2.4 - y) + f_snoise3d(3*x, 2*y, 3*z))) }
        }
      }
    }
  }
  scale 0.001
}
