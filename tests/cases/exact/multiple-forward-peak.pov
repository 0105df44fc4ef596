// what: a slab of optical depth 4 and eccentricity 0.999 dims the ground only by what it absorbs
// args: +W16 +H16
// expect-mean: 0.6121 0.4888 0.3903 0.0195
// why: light colour x mu0 x exp(-absorption x (1/mu0 + 1)) with mu0 0.8; the scaled depth of scattering, 4 x (1 - g), is negligible
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location 5*y direction -y right x up z }
light_source { <0.6, 0.8, 0>*1e4 rgb 1.2 parallel point_at 0 }
plane { y, 0 pigment { rgb 1 } finish { ambient 0 diffuse 1 } }
box { <-200, 1, -200>, <200, 2, 200> hollow pigment { rgbt 1 }
  interior { media { physical scattering { 5, rgb 4 eccentricity 0.999 } absorption rgb <0.2, 0.3, 0.4> } } }
