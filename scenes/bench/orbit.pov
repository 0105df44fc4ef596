// what: a planet from orbit; a shell of air and, inside it, a planet-wide shell of noise cloud that shades the sea
// povray-tuned: Declare=Method=2 Declare=Intervals=8 Declare=Samples=1
#version 3.7;
#ifndef (Method) #declare Method = 3; #end
#ifndef (Intervals) #declare Intervals = 1; #end
#ifndef (Samples) #declare Samples = 16; #end
global_settings { assumed_gamma 1 max_trace_level 12 }

// One unit is a kilometre. The origin is the planet's centre.
#declare Radius = 6360;

camera { location (Radius + 420)*y right x*16/9 angle 62 look_at (Radius + 420)*y + <0, -0.52, 1> rotate 8*z }

light_source { <0.85, 0.42, 0.35>*1e6 rgb 1.1 parallel point_at 0 media_attenuation on }

sphere { 0, Radius pigment { rgb <0.004, 0.02, 0.06> } finish { ambient 0 diffuse 0.9 } }

sphere {
  0, Radius + 80
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      method Method intervals Intervals samples Samples
      scattering { 4, rgb <0.0058, 0.0135, 0.0331>/3 extinction 3 }
      density { function { min(1, exp((Radius - sqrt(x*x + y*y + z*z))/8)) } }
    }
  }
}

difference {
  sphere { 0, Radius + 9 }
  sphere { 0, Radius + 4 }
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      method Method intervals Intervals samples Samples
      scattering { 1, rgb 0.9 extinction 0.5 }
      density {
        bozo
        color_map { [0.50 rgb 0] [0.72 rgb 1] }
        warp { turbulence 0.9 octaves 5 lambda 2.4 omega 0.6 }
        scale 160
      }
    }
  }
}
