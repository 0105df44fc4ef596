// what: a uv-mapped normal is not turned with its object, and a uv-mapped texture's is
// args: +W96 +H72
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 1, -7> look_at 0 angle 38 }
light_source { <-5, 9, -8> rgb 1 }
#default { pigment { rgb 1 } finish { diffuse 0.9 } }
#declare Bumps = normal { bumps 1 scale 0.1 }
sphere { 0, 1.1 normal { uv_mapping Bumps } rotate <70, 40, 90> translate -1.15 * x }
sphere { 0, 1.1 texture { uv_mapping normal { Bumps } } rotate <70, 40, 90> translate 1.15 * x }
