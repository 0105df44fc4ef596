// what: exposure scales a lit and glowing surface, a glowing medium, the sky and a rooted mirror
// args: +W4 +H1
// expect-pixel: 0 0 0.4 0.4 0.4 0.003
// expect-pixel: 1 0 0.3 0.3 0.3 0.003
// expect-pixel: 2 0 0.2 0.2 0.2 0.003
// expect-pixel: 3 0 0.14311 0.14311 0.14311 0.003
// why: 0.1 + 0.1 + 0.2; 0.1 + 0.2; 0.15 + 0.05; 1024 x 0.01 x sqrt(0.2/1024)
#version 3.7;
#declare Dim = 1/1024;
global_settings { assumed_gamma 1 exposure 10 }
camera { orthographic location -10*z direction z right 8*x up 0.001*y }
light_source { -100*z rgb 0.2*Dim parallel point_at 0 }
background { rgb 0.1*Dim }
sky_sphere { pigment { rgbt <0.3*Dim, 0.3*Dim, 0.3*Dim, 0.5> } }
box { -0.5, 0.5 translate -3*x pigment { rgb 1 } finish { ambient 0.1*Dim emission 0.1*Dim diffuse 1 } }
box { -0.5, 0.5 translate -x hollow pigment { rgbt 1 } interior { media { emission 0.1*Dim } } }
box { -0.5, 0.5 translate 3*x pigment { rgb 0 } finish { reflection { 0.01 exponent 2 } } }
