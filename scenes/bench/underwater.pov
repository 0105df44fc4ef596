// what: under the sea; blue-green water below a clear surface whose ripples filter the sun into shafts, over sand and rocks
// povray-tuned: Declare=Method=2 Declare=Intervals=48 Declare=Samples=1
#version 3.7;
#ifndef (Method) #declare Method = 3; #end
#ifndef (Intervals) #declare Intervals = 1; #end
#ifndef (Samples) #declare Samples = 16; #end
global_settings { assumed_gamma 1 max_trace_level 12 }

// One unit is a metre. The surface is at y = 0.
camera { location <0, -6, -9> right x*16/9 angle 70 look_at <0, -5.4, 0> }

light_source { <0.32, 1, 0.45>*500 rgb <1, 0.97, 0.88>*2 parallel point_at 0 media_attenuation on }

background { rgb <0.35, 0.6, 0.9> }

plane {
  y, 0
  hollow
  pigment {
    bozo
    color_map { [0.45 rgbt <0.05, 0.25, 0.35, 0.12>] [0.7 rgbt <0.05, 0.25, 0.35, 1>] }
    scale <0.9, 1, 1.6>
  }
  finish { ambient 0 diffuse 0 emission 0.8 }
}

box {
  <-45, -12, -12>, <45, -0.01, 60>
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      method Method intervals Intervals samples Samples
      scattering { 5, rgb <0.02, 0.035, 0.04> eccentricity 0.5 }
      absorption rgb <0.22, 0.05, 0.03>
      density { rgb 1 }
    }
  }
}

plane { y, -9 pigment { rgb <0.8, 0.72, 0.5> } finish { ambient 0.04 diffuse 0.8 } }

#declare R = seed(5);
#for (I, 1, 30)
  sphere {
    0, 1
    scale 0.3 + <rand(R), rand(R), rand(R)>*(0.5 + I/20)
    rotate 180*<rand(R), rand(R), rand(R)>
    translate <-14 + 28*rand(R), -9, -3 + 0.7*I>
    pigment { rgb <0.3, 0.3, 0.26> }
    finish { ambient 0.04 }
  }
#end
