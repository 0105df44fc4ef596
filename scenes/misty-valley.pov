// Mist in a valley at sunrise. Cold air pools on the low ground, the ridges stand clear of it, and
// their shadows lie across it.
#version 3.7;
#include "atmosphere.inc"
#include "fog.inc"
#include "terrain.inc"

camera { location <0, 620, 0> right x*image_width/image_height angle 45 look_at <0, 535, 1000> }

Sun(Elevation = 8, Azimuth = -29, Brighten = 0.1)
Earth(Visibility = 150e3)
Mountains(Position = 7e3*z, Width = 16e3, Height = 850, Seed = 2, Size = 4000, Resolution = 500)
Ground_Mist(Depth = 150, Visibility = 300, Position = 7e3*z, Width = 16e3, Size = 330, Patchiness = 0.9)
