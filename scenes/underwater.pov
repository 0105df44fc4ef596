// Shafts under water. Water takes red light within a few metres, and what is left scatters sharply
// forwards, so the shafts show best towards the sun. Try the greener coastal water "3C".
#version 3.7;
#include "fog.inc"

global_settings { assumed_gamma 1 ambient_light 0 exposure 3.1 tone_map "landscape" }
camera { location <0, -6.7, 0> right x*image_width/image_height angle 72 look_at <0, -6.2, 10> }
light_source { 1e4*<0.15, 0.68, 0.72> rgb 1 parallel point_at 0 }
background { rgb <0.1, 0.17, 0.3> }

Sea_Water("IB", Depth = 9.5, Width = 120, Shafts = 1.4, Wavelength = 2.8, Waves = 0.3)

plane { // sand
  y, -8.5
  pigment { rgb <0.7, 0.62, 0.45> }
  normal { ripples 0.3 turbulence 0.3 octaves 2 scale 0.5 translate 50*x }
}

// A school of fish, circling.
#declare Chance = seed(4);
#for (Fish, 1, 90)
  #declare Turn = 360*rand(Chance);
  union {
    sphere { 0, 1 scale <0.17, 0.055, 0.025> }
    triangle { -0.14*x, <-0.25, 0.06, 0>, <-0.25, -0.06, 0> }
    pigment { rgb 0.25 } no_shadow
    rotate 25*(rand(Chance) - 0.3)*z
    translate <0, 1.8*rand(Chance) + 0.5*sin(radians(Turn)), -1 - rand(Chance)>
    rotate Turn*y
    translate <-1.7, -6.8, 7>
  }
#end
