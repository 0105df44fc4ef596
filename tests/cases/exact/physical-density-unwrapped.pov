// what: a physical density function is neither wrapped nor capped, and its negatives are 0
// args: +W3 +H1
// expect-pixel: 0 0 0.30119 0.30119 0.30119 0.005
// expect-pixel: 1 0 0.40657 0.40657 0.40657 0.005
// expect-pixel: 2 0 1 1 1 0.005
// why: exp(-0.2 x the integral), which is 3 x 2, then that of 9 z from 0 to 1, then nothing
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location -10*z direction z right 9*x up 0.001*y }
background { rgb 1 }
#macro Block(X, First, Second)
  box { -1, 1 hollow pigment { rgbt 1 }
    interior { media { physical absorption 0.2 density { First } density { Second } } }
    translate X*x }
#end
#declare One = density { rgb 1 }
#declare Three = density { function { 3 } }
#declare Slope = density { function { 9*z } }
#declare Negative = density { function { -2 - z } }
Block(-3, Three, One)
Block(0, Slope, One)
Block(3, Negative, Negative)
