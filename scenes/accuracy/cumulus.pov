// A cumulus of optical depth about 30 under a physical sky.
// Declare=Light=0, 1 or 2 puts the sun in front of the cloud, at its side or behind it.
#version 3.7;
#include "functions.inc"
global_settings { assumed_gamma 1 }
#include "air.inc"

#ifndef (Light) #declare Light = 1; #end
#declare Heading = array[3] { 205, 100, 14 }
#declare Elevation = array[3] { 30, 32, 30 }
#declare Brightness = array[3] { 2, 2, 1.1 }

camera { location <0, 0.25, -6.5> right x*16/9 angle 43 look_at <0.1, 1.5, 0> }

light_source {
  vrotate(z, <-Elevation[Light], Heading[Light], 0>)*1e6 rgb Brightness[Light]
  parallel point_at 0
}

// Each is about the depth below the cloud's surface.
#declare Puff = function(x, y, z, R) { R - sqrt(x*x + y*y + z*z) }
#declare Heap = function {
  max(Puff(x + 0.1, y - 1.35, z, 1.0), Puff(x + 0.3, y - 2.05, z - 0.1, 0.62),
      Puff(x - 1.0, y - 1.25, z + 0.15, 0.75), Puff(x + 1.25, y - 1.1, z + 0.1, 0.68),
      Puff(x - 1.7, y - 1.0, z - 0.1, 0.42))
}
#declare Billow = function(x, y, z, Size) { Size*(abs(f_snoise3d(x/Size, y/Size, z/Size)) - 0.3) }
#declare Billows = function {
  0.42*Billow(x + 3, y, z, 0.8) + 0.7*Billow(x, y + 5, z, 0.33) + 0.7*Billow(x, y, z + 7, 0.14)
  + 0.55*Billow(x, y, z, 0.06)
}
#declare Cloud = function(x, y, z, Rough) { min(Heap(x, y, z) + Rough, y - 0.9 + 0.15*Rough) }

box {
  <-2.35, 0.8, -1.4>, <2.5, 3.05, 1.4>
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      physical
      multiple_scattering Multiple
      scattering { 5, rgb 16 eccentricity 0.85 }
      density { function { max(0, min(1, Cloud(x, y, z, Billows(x, y, z))/0.04)) } }
    }
  }
}
