// what: Earth's clear sky (kilometres), sun zenith 20, view zenith 45, azimuth 90; all orders, path traced
// args: +W16 +H16 --integrator path --samples 256
// expect-mean: 0.40055 0.40015 0.40037 0.0140
// why: pi x light colour x (0.008557, 0.01887, 0.04456), the radiance by independent Monte Carlo
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location <0, 6360.1, 0> direction <0.707106781, 0.707106781, 0>
  right <0, 0, -1>*0.001 up <-0.707106781, 0.707106781, 0>*0.001 }
light_source { <0, 0.939692621, 0.342020143>*1e6 rgb <14.9, 6.75, 2.86> parallel point_at 0 }
#declare Height = function { sqrt(x*x + y*y + z*z) - 6360 }
sphere { 0, 6360 pigment { rgb 0.3 } finish { ambient 0 diffuse 1 } }
sphere { 0, 6460 hollow pigment { rgbt 1 }
  interior {
    media { physical scattering { 4, rgb <5.802e-3, 13.558e-3, 33.1e-3> } density { function { exp(-Height(x, y, z)/8) } } }
    media { physical scattering { 7, rgb 3.996e-3 eccentricity 0.8 } absorption rgb 0.444e-3
      density { function { exp(-Height(x, y, z)/1.2) } } }
    media { physical absorption rgb <0.650e-3, 1.881e-3, 0.085e-3> density { function { max(0, 1 - abs(Height(x, y, z) - 25)/15) } } }
  }
}
