// A flame is the only light on its column of smoke and on a ring of stones.
#version 3.7;
#include "functions.inc"
global_settings { assumed_gamma 1 }
#ifndef (Multiple) #declare Multiple = on; #end
#default { pigment { rgb 0.4 } finish { ambient 0 diffuse 1 } }

camera { location <0, 1.6, -7.5> right x*16/9 angle 60 look_at <0.4, 1.7, 0> }
background { rgb <0.004, 0.008, 0.025> }

plane { y, 0 }
#for (I, 0, 8) sphere { 0, 0.2 scale <1, 0.8, 1.3> translate <1, 0.08, 0> rotate 40*I*y } #end

sphere {
  0, 1
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      physical
      multiple_scattering Multiple
      emission rgb <90, 30, 5>
      density { spherical turbulence 0.35 color_map { [0.3 rgb 0] [1 rgb 1] } }
    }
  }
  scale <0.55, 0.9, 0.55>
  translate 0.55*y
}

#declare Column = function { 0.1 + 0.24*y - sqrt(pow(x - 0.07*y*y, 2) + z*z) }
box {
  <-0.9, 1, -1.6>, <3.1, 4.6, 1.6>
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      physical
      multiple_scattering Multiple
      scattering { 5, rgb 3.5 eccentricity 0.5 }
      absorption rgb 0.5
      density {
        function { max(0, min(1, y - 1, 4*Column(x, y, z) + 1.3*f_snoise3d(3*x, 3*y, 3*z))) }
      }
    }
  }
}
