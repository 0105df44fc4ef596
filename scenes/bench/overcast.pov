// what: a camera in flight inside an endless layer of broken noise cloud, between two planes
// povray-tuned: Declare=Method=2 Declare=Intervals=64 Declare=Samples=1
#version 3.7;
#ifndef (Method) #declare Method = 3; #end
#ifndef (Intervals) #declare Intervals = 1; #end
#ifndef (Samples) #declare Samples = 16; #end
global_settings { assumed_gamma 1 max_trace_level 12 }

// One unit is a kilometre.
camera { location <0.5, 1.78, 0> right x*16/9 angle 70 look_at <0.5, 1.7, 1> }

light_source { <-0.7, 0.6, 0.1>*1000 rgb <1, 0.93, 0.82> parallel point_at 0 media_attenuation on }

sky_sphere { pigment { gradient y color_map { [0 rgb <0.5, 0.62, 0.8>] [0.3 rgb <0.08, 0.2, 0.55>] } } }

plane { y, 0 pigment { rgb <0.10, 0.17, 0.08> } finish { ambient 0.25 diffuse 0.8 } }

intersection {
  plane { y, 2 }
  plane { -y, -1.2 }
  sphere { 0, 40 }
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      method Method intervals Intervals samples Samples
      scattering { 5, rgb 6 eccentricity 0.2 }
      emission rgb 6*<0.16, 0.19, 0.26>  // stands in for skylight
      density {
        bozo
        color_map { [0.52 rgb 0] [0.64 rgb 1] }
        warp { turbulence 0.45 octaves 4 lambda 2.5 }
        scale <0.9, 0.7, 0.9>
      }
      density { planar color_map { [0 rgb 0] [0.5 rgb 1] } scale 0.4 translate 1.6*y }
    }
  }
}
