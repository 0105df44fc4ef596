// A street lamp and the moon in ground fog.
#version 3.7;
global_settings { assumed_gamma 1 }
#ifndef (Multiple) #declare Multiple = on; #end
#default { pigment { rgb 0.5 } finish { ambient 0 diffuse 1 } }

camera { location <0, 1.7, -12> right x*16/9 angle 60 look_at <0, 2, 0> }
light_source { <-2, 4, 0> rgb <1, 0.7, 0.35>*3 fade_distance 1.5 fade_power 2 }
light_source { <1, 1, 0.6>*1e4 rgb <0.15, 0.2, 0.3> parallel point_at 0 }

plane { y, 0 }
#for (I, 0, 6) cylinder { 0, 3*y, 0.3 translate <3, 0, 5*I - 5> } #end
box { <-5, 0, -1>, <-3.5, 1.5, 1> }

box {
  <-200, -1, -200>, <200, 12, 200>
  hollow
  pigment { rgbt 1 }
  interior {
    media { physical multiple_scattering Multiple scattering { 5, rgb 0.09 eccentricity 0.8 } }
  }
}
