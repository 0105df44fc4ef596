// The Earth and its clear air, after Hillaire (2020). One unit is a kilometre, and the origin is on
// the ground.
#ifndef (Multiple) #declare Multiple = on; #end
#declare Radius = 6360;
#declare Height = function { sqrt(x*x + (y + Radius)*(y + Radius) + z*z) - Radius }

sphere { -Radius*y, Radius pigment { rgb <0.19, 0.21, 0.14> } finish { ambient 0 diffuse 1 } }

sphere {
  -Radius*y, Radius + 100
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      physical
      multiple_scattering Multiple
      scattering { 4, rgb <5.802e-3, 13.558e-3, 33.1e-3> }
      density { function { exp(-Height(x, y, z)/8) } }
    }
    media {
      physical
      multiple_scattering Multiple
      scattering { 7, rgb 3.996e-3 eccentricity 0.8 }
      absorption rgb 0.444e-3
      density { function { exp(-Height(x, y, z)/1.2) } }
    }
    media {
      physical
      multiple_scattering Multiple
      absorption rgb <0.650e-3, 1.881e-3, 0.085e-3>
      density { function { max(0, 1 - abs(Height(x, y, z) - 25)/15) } }
    }
  }
}
