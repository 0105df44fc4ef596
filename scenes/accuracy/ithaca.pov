// The clear sky of Ithaca on 27 May 2013, as Bruneton (2017) fitted it, at 610, 550 and 450 nm.
// The fisheye looks straight up, with the zenith angle even across it and the sun towards its right.
// One unit is a kilometre.
#version 3.7;
global_settings { assumed_gamma 1 }
#ifndef (Zenith) #declare Zenith = 40; #end

camera { fisheye angle 180 location 0.002*y direction y right x up z }
light_source { vrotate(y, -Zenith*z)*1e6 rgb 1 parallel point_at 0 }

#declare Radius = 6360;
#declare Height = function { sqrt(x*x + (y + Radius)*(y + Radius) + z*z) - Radius }
#declare Aerosol = 0.04/1.2*<pow(0.61, -0.8), pow(0.55, -0.8), pow(0.45, -0.8)>;

sphere { -Radius*y, Radius pigment { rgb <0.057, 0.089, 0.031> } finish { ambient 0 diffuse 1 } }

sphere {
  -Radius*y, Radius + 60
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      physical
      scattering { 4, rgb <0.007626, 0.01162, 0.02644> }
      density { function { exp(-Height(x, y, z)/8) } }
    }
    media {
      physical
      scattering { 7, rgb 0.8*Aerosol eccentricity 0.7 }
      absorption rgb 0.2*Aerosol
      density { function { exp(-Height(x, y, z)/1.2) } }
    }
  }
}
