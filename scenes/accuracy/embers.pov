// A glowing ball is the only light.
#version 3.7;
global_settings { assumed_gamma 1 }
#ifndef (Multiple) #declare Multiple = on; #end
#default { pigment { rgb 0.7 } finish { ambient 0 diffuse 1 } }

camera { location <0, 3, -7> right x*16/9 angle 60 look_at <0, 0.6, 0> }

plane { y, 0 }
plane { -z, -3 }
cylinder { <1.6, 0, -0.3>, <1.6, 1.5, -0.3>, 0.25 }
sphere { <-1.8, 0.5, -0.6>, 0.5 }

sphere {
  0, 1
  hollow
  pigment { rgbt 1 }
  interior {
    media { physical multiple_scattering Multiple emission rgb <22, 11, 4> absorption rgb 1 density { spherical } }
  }
  scale 0.7
  translate 0.9*y
}
