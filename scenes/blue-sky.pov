// Why the sky is blue: air scatters blue sunlight five times as strongly as red. It pales towards
// the horizon, where a ray crosses so much air that every colour has been scattered.
//
// For the evening:  ./build.sh run scenes/blue-sky.pov --define Sun_Elevation=1
#version 3.7;
#include "atmosphere.inc"
#include "clouds.inc"
#include "terrain.inc"

#ifndef (Sun_Elevation) #declare Sun_Elevation = 32; #end

camera { location 12*y right x*image_width/image_height angle 70 look_at <0, 290, 1000> }
Sun(Sun_Elevation, Azimuth = -115, Brighten = 0.5)
Earth(Ground = Sea())
Cumulus(<2300, 800, 8000>, Width = 4200, Seed = 7, Height = 2200)
Cumulus(<-6000, 800, 16e3>, Width = 3000, Height = 1100, Seed = 1)
