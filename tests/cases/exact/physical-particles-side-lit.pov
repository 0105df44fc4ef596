// what: particles far smaller than the wavelength scatter sideways by Rayleigh's 3/4
// args: +W4 +H4
// expect-all: 0.05714 0.11474 0.25701 0.004
// why: 100 x albedo x 3/16 x exp(-5 s) x (1 - exp(-10 s)), with s = concentration x cross section
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location <0, 0, -20> direction <0, 0, 1>
  right <1, 0, 0>*0.01 up <0, 1, 0>*0.01 }
light_source { 1000*y rgb 100 parallel point_at 0 }
box { -5, 5 hollow pigment { rgbt 1 }
  interior { media { particles { "SOOT_PARTICLE_SMALL" concentration 1e14 } multiple_scattering off } } }
