// what: an avenue at night; 24 street lamps, half of them spotlights, in a ground fog that thins with height
// povray-tuned: Declare=Method=2 Declare=Intervals=48 Declare=Samples=1
#version 3.7;
#ifndef (Method) #declare Method = 3; #end
#ifndef (Intervals) #declare Intervals = 1; #end
#ifndef (Samples) #declare Samples = 16; #end
global_settings { assumed_gamma 1 max_trace_level 12 }

// One unit is a metre.
camera { location <-1, 1.7, -7> right x*16/9 angle 64 look_at <0.6, 3, 10> }

background { rgb <0.002, 0.003, 0.008> }

#declare Iron = texture { pigment { rgb 0.05 } finish { ambient 0 } }

#for (I, 0, 11)
  #local Z = 6*I;
  light_source {
    <-3.4, 5, Z> rgb <1, 0.58, 0.2>*2.2
    spotlight point_at <-2.8, 0, Z> radius 20 falloff 36
    fade_distance 2.5 fade_power 2 media_attenuation on
  }
  cylinder { <-4.2, 0, Z>, <-4.2, 5.3, Z>, 0.07 texture { Iron } }
  box { <-4.2, 5.15, Z - 0.12>, <-3.2, 5.3, Z + 0.12> texture { Iron } }

  light_source { <4.5, 3.4, Z + 3> rgb <0.55, 0.75, 1>*1.3 fade_distance 0.6 fade_power 2 media_attenuation on }
  sphere { <4.5, 3.4, Z + 3>, 0.16 no_shadow pigment { rgb <0.8, 0.9, 1> } finish { emission 1 diffuse 0 } }
  cylinder { <4.5, 0, Z + 3>, <4.5, 3.2, Z + 3>, 0.05 texture { Iron } }
#end

plane { y, 0 pigment { rgb 0.16 } finish { ambient 0.01 diffuse 0.8 } }

box {
  <-20, -0.1, -10>, <20, 14, 76>
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      method Method intervals Intervals samples Samples
      scattering { 5, rgb 0.05 eccentricity 0.3 }
      density { function { exp(-max(y, 0)/5) } }
    }
  }
}
