// what: macro defaults follow earlier parameters, and named arguments come in any order
// args: +W1 +H1
// expect-all: 0.35 0.65 0.45 0.001
// why: <0.1, 0.2, 0> + <0.2, 0.4, 0.05> + <0.05, 0.05, 0.4>
#version 3.7;
global_settings { assumed_gamma 1 }
#macro Tint(Red = 0.1, Green = 2*Red, Rest = <0, 0, (Red > 0.15)/20>) (<Red, Green, 0> + Rest) #end
#declare Red = 9;
background { rgb Tint() + Tint(0.2) + Tint(Rest = 0.4*z, Green = 0.05, Red = 0.05) }
