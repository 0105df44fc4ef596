// A spotlight shines across an alley, through mist that scatters blue and absorbs red.
#version 3.7;
global_settings { assumed_gamma 1 }
#ifndef (Multiple) #declare Multiple = on; #end
#default { pigment { rgb 0.6 } finish { ambient 0 diffuse 1 } }

camera { location <-0.4, 1.6, -7> right x*16/9 angle 65 look_at <0, 1.9, 0> }
light_source {
  <-2.2, 4.2, 2> rgb <1, 0.85, 0.7>*9
  spotlight point_at <1, 0, -0.5> radius 12 falloff 20
  fade_distance 2 fade_power 2
}

plane { y, 0 }
#for (Side, -1, 1, 2)
  box { <2.8*Side, 0, -9>, <3.2*Side, 6, 12> pigment { rgb <0.6, 0.4, 0.3> } }
  #for (I, 0, 4) box { <2.5*Side, 0, 3*I - 3>, <2.9*Side, 6, 3*I - 2.6> } #end
#end
sphere { <0.6, 0.45, -0.2>, 0.45 }

box {
  <-3, -1, -9>, <3, 6, 12>
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      physical
      multiple_scattering Multiple
      scattering { 5, rgb <0.06, 0.14, 0.22> eccentricity 0.6 }
      absorption rgb <0.05, 0.01, 0>
    }
  }
}
