// Torches in fog, with smoke drifting across. Where media overlap they mix, and each scatters by its
// own law: the droplets throw light forwards into a halo, and the smoke sends it all round.
#version 3.7;
#include "volumes.inc"

global_settings { assumed_gamma 1 ambient_light 0 exposure 1 tone_map "landscape" }
camera { location <-1, 1.4, -2.2> right x*image_width/image_height angle 68 look_at <0.3, 2, 6> }
light_source { 1e4*<0.75, 0.5, 0.5> rgb <0.04, 0.1, 0.17> parallel point_at 0 } // the moon

Particle_Box("FOG_DROPLET_MEDIUM", <0, 3, 12>, <24, 8, 40>, Visibility = 45, Edge = 0, Spread = 0.25)

// Each Fire brings a light of its own colour.
#macro Brazier(Place, Seed)
  union {
    cone { 0.95*y, 0.08, 1.15*y, 0.27 no_shadow }
    cone { 0, 0.07, y, 0.025 }
    pigment { rgb 0.02 }
    translate Place
  }
  Fire(Place + 1.08*y, Height = 1, Width = 0.62, Temperature = 2300, Brightness = 2, Light = 2, Seed = Seed)
#end
Brazier(<1.7, 0, 2>, 3)
Brazier(<-1.9, 0, 6>, 1)
Brazier(<1.9, 0, 10>, 2)
Brazier(<-1.9, 0, 18>, 4)
Smoke_Plume(<1.7, 1.6, 2>, Height = 3.5, Width = 1.9, Source = 0.3, Wind = <-1.9, 0, 0.9>, Extinction = 2.5)

// A ruined cloister.
#declare Masonry = texture {
  pigment { brick rgb 0.1, rgb 0.38 brick_size <0.7, 0.35, 0.7> mortar 0.018 translate <0.21, 0.1, 0.1> }
  normal { granite 0.3 scale 1.2 }
}
#for (Bay, 0, 6)
  #for (Side, -1, 1, 2)
    difference {
      box { <-0.3, 0, -2>, <0.3, 5.2, 2> }
      box { <-1, -1, -1.5>, <1, 3, 1.5> }
      cylinder { <-1, 3, 0>, <1, 3, 0>, 1.5 }
      texture { Masonry }
      translate <3*Side, 0, 4*Bay>
    }
  #end
#end
plane {
  y, 0
  pigment { crackle color_map { [0.02 rgb 0.03] [0.07 rgb 0.25] } scale 0.4 }
  normal { crackle 0.5 slope_map { [0 <0, 1>] [0.25 <1, 0>] [1 <1, 0>] } scale 0.4 }
  finish { specular 0.3 roughness 0.02 }
}
