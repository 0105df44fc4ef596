// A wall of coloured dust from a grid, under a painted sky. One unit is 100 metres.
// Render it with +L.., for its grid.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <3, 1.1, -15> right x*16/9 angle 62 look_at <1.5, 3.7, 4> }
light_source { <0.78, 0.52, 0.10>*1000 rgb <1, 0.90, 0.74>*1.25 parallel point_at 0 }
sky_sphere { pigment { gradient y color_map { [0 rgb <0.72, 0.62, 0.48>] [0.12 rgb <0.36, 0.46, 0.60>] [0.45 rgb <0.09, 0.20, 0.46>] } } }
plane { y, 0 pigment { rgb <0.6, 0.4, 0.2> } finish { ambient 0 diffuse 1 } }
#declare Albedo = <0.97, 0.9, 0.75>;
box {
  0, 1 hollow pigment { rgbt 1 }
  interior {
    media {
      physical
      scattering { 5, rgb 3*Albedo eccentricity 0.7 }
      absorption rgb 3*(1 - Albedo)
      density { density_file df3 "sandstorm.df3" interpolate 1 }
    }
  }
  scale <26, 10, 16> translate <-15, -0.45, 0>
}
