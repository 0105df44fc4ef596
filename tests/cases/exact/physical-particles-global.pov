// what: visibility is in luminance, also for coloured particles that fill the scene
// args: +W4 +H4
// expect-all: 0.68322 0.45104 0.16063 0.004
// why: exp(-3.912 x 20/100 x cross section / that in luminance)
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location <0, 0, -20> direction <0, 0, 1>
  right <1, 0, 0>*0.01 up <0, 1, 0>*0.01 }
plane { -z, 0 hollow pigment { rgb 1 } finish { emission 1 ambient 0 diffuse 0 } }
media { particles { "CONTINENTAL_HAZE_SMALL" visibility 100 } multiple_scattering off }
