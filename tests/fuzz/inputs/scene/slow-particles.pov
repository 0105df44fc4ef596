#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location <0, 0, -20> direction <0, 0, 1>
  right <1, 0, 0>*0.01 up <0, 1, 0>*0.01 }
background { rgb 1 }
box { -5, 5 hollow pigment { rgbt 1 }
  interior { media { particles { radius 2e-5 spread 0.25 ior 1.333, 0 visibility 40 } multiple_scattering off } } }
