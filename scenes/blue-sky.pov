// Why the sky is blue: air scatters blue sunlight nearly six times as strongly as red. Nothing
// here is painted; the sky is the air itself, lit by the sun.
//
// For a sunset:  ./build.sh run scenes/blue-sky.pov --define Sun_Elevation=1
#version 3.7;
global_settings { assumed_gamma 1 }

#ifndef (Sun_Elevation) #declare Sun_Elevation = 30; #end // degrees

// One unit is a kilometre, and the origin is at sea level.
#declare Radius = 6360;
#declare Altitude = function { max(0, sqrt(x*x + pow(y + Radius, 2) + z*z) - Radius) }
#declare Sun = vrotate(z, <-Sun_Elevation, -20, 0>) * 1e5;

camera { location 0.02*y right x*image_width/image_height angle 80 look_at <0, 0.36, 1> }

light_source { Sun rgb <1, 1.15, 1.3> parallel point_at 0 media_attenuation on }
sphere { Sun, 900 no_shadow pigment { rgb 1 } finish { emission 60 diffuse 0 } }

// The atmosphere: a clear shell that holds two media.
sphere {
  -Radius*y, Radius + 60
  hollow
  pigment { rgbt 1 }
  interior {
    media { // Air: Rayleigh scattering, which thins by a factor of e every 8 km.
      scattering { 4, rgb <0.0058, 0.0135, 0.0331> }
      absorption rgb <0.0036, 0.0050, 0.0002> // ozone
      density { function { exp(-Altitude(x, y, z) / 8) } }
    }
    media { // Haze: colourless and low, it throws light forwards into a glow round the sun.
      scattering { 5, rgb 0.0015 eccentricity 0.9 }
      density { function { exp(-Altitude(x, y, z) / 1.2) } }
    }
  }
}

// The sea.
sphere {
  -Radius*y, Radius
  pigment { rgb <0.005, 0.07, 0.2> }
  normal { wrinkles 0.12 scale <0.012, 0.004, 0.004> }
  finish { ambient 0 specular 0.5 roughness 0.002 reflection { 0, 0.6 fresnel } }
  interior { ior 1.33 }
}
