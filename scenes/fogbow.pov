// A fogbow: a rainbow from droplets so small that diffraction washes its colours out. It stands
// about 38 degrees from the point opposite the sun.
#version 3.7;
#include "atmosphere.inc"
#include "volumes.inc"

camera { location 1.7*y right x*image_width/image_height angle 94 look_at <0, 2, 1> }
Sun(Elevation = 13, Azimuth = 180, Brighten = 0.55) // behind the camera
Particle_Box("CLOUD_DROPLET_LARGE", 190*z, <1500, 200, 330>, Visibility = 330, Edge = 40, Spread = 0.2)

Earth(Ground = material { // snow
  texture {
    pigment { rgb <0.8, 0.84, 0.9> }
    normal { wrinkles 0.12 scale <3, 1, 1.5> }
    finish { diffuse 1 }
  }
})

// A bare tree: each bough ends in two or three smaller ones.
#declare Chance = seed(5);
#macro Bough(From, Way, Girth)
  #local To = From + Way*(1.1 + rand(Chance))*pow(Girth, 0.3)*1.5;
  cone { From, Girth, To, 0.75*Girth }
  #if (Girth > 0.014)
    #for (Fork, 1, 2 + (rand(Chance) < 0.45))
      #local Turn = <rand(Chance), rand(Chance), rand(Chance)> - <0.5, 0.4, 0.5>;
      Bough(To, vnormalize(Way + 1.45*Turn), Girth*(0.6 + 0.15*rand(Chance)))
    #end
  #end
#end
union { Bough(<0, -0.1, 0>, y, 0.3) pigment { rgb <0.05, 0.04, 0.03> } translate <-3, 0, 30> }
