#version 3.7;
camera { location -3 * z }
light_source { 9 rgb 1 }
sphere { 0, 1 pigment { bozo } }
