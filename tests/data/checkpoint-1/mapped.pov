#version 3.7;
global_settings { assumed_gamma 1 tone_map "reinhard" }
background { rgbt <0, 0, 0, 1> }
camera { orthographic location 0 right 66*x up y }
box { <-99, -9, 1>, <31, 9, 2> pigment { rgb 3 } finish { emission 1 } }
polygon { 4, <31, -9, 1>, <99, -9, 1>, <31, 9, 1>, <31, -9, 1> pigment { rgbt <3, 3, 3, 0.5> } finish { emission 1 } }
