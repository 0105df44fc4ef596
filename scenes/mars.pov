// Dusk on Mars. Fine dust makes the day sky butterscotch, but throws blue light forwards most
// sharply, so the glow about the setting sun is blue: the Earth's colours, reversed.
#version 3.7;
#include "atmosphere.inc"
#include "terrain.inc"

camera { location 520*y right x*image_width/image_height angle 62 look_at <0, 610, 1000> }

Sun(Elevation = 5, Azimuth = -6, Distance = 1.52, Brighten = -1.6)
Mars(Dust = 0.3)
Mountains(Position = 13e3*z, Width = 34e3, Height = 900, Size = 4500,
          Ground = Bare_Ground(<0.4, 0.24, 0.14>))
