// what: a white ball of optical depth 200 vanishes against a uniform background
// args: +W16 +H16
// expect-all: 0.5 0.5 0.5 0.025
// why: radiance is uniform in a conservative medium under uniform light
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location -5*z direction z right 2*x up 2*y }
background { rgb 0.5 }
sphere { 0, 1 hollow pigment { rgbt 1 }
  interior { media { physical scattering { 5, rgb 100 eccentricity 0.7 } } } }
