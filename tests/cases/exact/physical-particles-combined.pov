// what: declared particles with density, absorption and emission, and the unit stated last
// args: +W4 +H4
// expect-all: 0.71997 0.60411 0.49164 0.004
// why: T + 0.015 (1 - T) / s, with T = exp(-10 s) and s = 0.5 (concentration x cross section x 0.1 m + 0.02)
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location <0, 0, -20> direction <0, 0, 1>
  right <1, 0, 0>*0.01 up <0, 1, 0>*0.01 }
background { rgb 1 }
#declare Haze = media { absorption 0.02 particles { concentration 3e12 "Maritime_Haze_Medium" } }
box { -5, 5 hollow pigment { rgbt 1 }
  interior { media { Haze emission 0.03 density { rgb 0.5 } multiple_scattering off } } }
global_settings { mm_per_unit 100 }
