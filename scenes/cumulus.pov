// Fair-weather cumulus over hills. The bases are flat because rising air condenses at one height;
// the tops are white and the shadows blue because light scatters many times.
#version 3.7;
#include "atmosphere.inc"
#include "clouds.inc"
#include "terrain.inc"

camera { location 1100*y right x*image_width/image_height angle 62 look_at <0, 1260, 1000> }
Sun(Elevation = 38, Azimuth = 110, Brighten = 0.45)
Earth()
Mountains(Position = 11e3*z, Width = 28e3, Height = 1400, Seed = 4, Resolution = 500)
Cumulus_Layer(Base = 2100, Cover = 0.14, Reach = 38e3, Seed = 1)
