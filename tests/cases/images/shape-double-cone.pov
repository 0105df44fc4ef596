// what: radii of opposite signs make a double cone: closed, open, and cut from a box
// args: +W96 +H72
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <1, 3, -9> look_at 0 angle 42 }
background { rgb <0.1, 0.12, 0.16> }
light_source { <-5, 9, -8> rgb 1 }
#default { pigment { rgb <0.9, 0.7, 0.4> } finish { ambient 0.1 diffuse 0.8 } }
cone { -1.5 * y, 1, 1.5 * y, -0.8 translate -2.2 * x }
cone { 1.5 * y, 1, -1.5 * y, -0.5 open rotate -20 * x }
difference { box { <-1, -1.2, 0>, <1, 1.2, 1> } cone { -1.5 * y, 1, 1.5 * y, -0.7 } translate 2.2 * x }
