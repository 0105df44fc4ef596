// what: a flame that is a medium of its own, in smoke of optical radius 400, lights the ground through its thin skin
// args: +W9 +H9
// expect-mean: 0.22222 0.11111 0.05556 0.006
// why: the ball has the radiance emission/absorption, and lights a white floor below it by (radius/distance)^2
#version 3.7;
global_settings { assumed_gamma 1 ambient_light 0 }
camera { orthographic location 0.5*y sky z look_at 0 right 0.02*x up 0.02*y }
plane { y, 0 pigment { rgb 1 } finish { ambient 0 diffuse 1 } }
sphere { 3*y, 1 hollow pigment { rgbt 1 }
  interior { media { physical absorption rgb 400 } media { physical emission <800, 400, 200> } } }
