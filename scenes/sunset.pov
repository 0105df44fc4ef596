// A sunset. Nothing here is painted: the air has taken the blue from the low sun, the clouds shade
// one another, and the rays are their shadows in the haze. docs/tutorial.md builds it line by line.
#version 3.7;
#include "atmosphere.inc"
#include "clouds.inc"
#include "terrain.inc"

camera { location 250*y right x*image_width/image_height angle 74 look_at <20, 530, 1000> }
Sun(Elevation = 2.3, Azimuth = 8, Color = <1.1, 0.95, 1>, Brighten = 0.3)
Earth(Visibility = 45e3, Ozone = 380, Aerosol_Eccentricity = 0.76, Aureole = 0)
Cumulus_Layer(Base = 1300, Thickness = 1100, Cover = 0.105, Reach = 40e3, Seed = 3)
Mountains(8e3*z, Width = 21e3, Height = 400, Size = 5000, Ground = Bare_Ground(), Resolution = 200)
