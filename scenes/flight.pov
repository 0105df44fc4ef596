// A flight between towers of cumulus. A cloud gains finer octaves as it grows in the picture, so it
// stays crisp as the camera nears it. `+KFF250 +KF10` flies on for ten seconds.
#version 3.7;
#include "atmosphere.inc"
#include "clouds.inc"

camera {
  right x*image_width/image_height angle 72 rotate <2, 0, 7> translate <0, 3100, 120*clock>
}
Sun(Elevation = 46, Azimuth = 112, Brighten = -0.95, Tone_Map = "aces")
Earth(Albedo = <0.02, 0.035, 0.05>) // the ocean
Cumulus(<-3500, 900, 6300>, Width = 4600, Height = 4200, Seed = 1, Extinction = 0.09,
  Wind = 0, Growth = 0)
Cumulus(<4000, 900, 8500>, Width = 5500, Height = 4600, Seed = 2, Extinction = 0.07,
  Wind = 0, Growth = 0)
Cumulus_Layer(Base = 900, Thickness = 1200, Cover = 0.17, Extinction = 0.05,
  Wind = 0, Growth = 0, Reach = 60e3, Seed = 4)
