// The limb of the Earth from 300 km up. The same air that makes the blue sky is a thin bright rim
// from outside, since a ray that grazes it crosses seventy times as much as one that looks down.
#version 3.7;
#include "atmosphere.inc"
#include "clouds.inc"

camera {
  location 300e3*y right x*image_width/image_height angle 32 sky <-0.13, 1, 0>
  look_at <0, 5e3, 1000e3>
}
Sun(Elevation = 16, Azimuth = 75, Brighten = 0.3)
Earth(Albedo = <0.003, 0.008, 0.02>) // the ocean
Stratocumulus_Layer(Base = 2000, Thickness = 3500, Size = 30e3, Cover = 0.3, Extinction = 0.005)
