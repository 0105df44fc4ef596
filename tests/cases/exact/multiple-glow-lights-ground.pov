// what: a glowing medium lights the ground by the inverse square and the cosine
// args: +W33 +H33
// expect-pixel: 16 16 0.6000 0.4000 0.2000 0.0300
// expect-pixel: 22 16 0.3072 0.2048 0.1024 0.0154
// expect-pixel: 28 16 0.1024 0.0683 0.0341 0.0051
// why: albedo x emission x 4 R^3 h/(3 r^3), at the distance r from a clear ball of radius R and height h
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location y direction -y right 8.25*x up 8.25*z }
plane { y, 0 pigment { rgb 0.8 } finish { ambient 0 diffuse 1 } }
sphere { 2*y, 0.5 hollow pigment { rgbt 1 } interior { media { physical emission rgb <18, 12, 6> } } }
