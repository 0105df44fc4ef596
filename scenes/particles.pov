// Eight kinds of particle, at the same visibility under the same white light. No colour is given:
// each comes from the particles' size and substance, by Lorenz-Mie theory.
#version 3.7;
#include "volumes.inc"

global_settings { assumed_gamma 1 ambient_light 0 exposure 1 tone_map "landscape" }
camera { location <0, 0, -26> right x*image_width/image_height angle 28 look_at 0 }
light_source { 1e3*<-0.68, 0.68, -0.25> rgb 1 parallel point_at 0 }
sky_sphere {
  pigment {
    gradient y scale 2 translate -y
    color_map { [0.3 rgb <0.004, 0.006, 0.01>] [0.8 rgb <0.06, 0.085, 0.13>] }
  }
}

#declare Presets = array[8] {
  "CONTINENTAL_HAZE_SMALL", // far smaller than light waves: blue where thin, amber behind
  "MARITIME_HAZE_MEDIUM",
  "FOG_DROPLET_MEDIUM",     // far larger: white
  "POLLEN_PARTICLE_MEDIUM",
  "SMOKE_PARTICLE_SMALL",
  "SOOT_AGGREGATE_MEDIUM",  // absorbs most of what it stops
  "FINE_DUST_SMALL",
  "COARSE_DUST_LARGE"       // the same mineral, but a larger grain absorbs more
}
#for (Index, 0, 7)
  Particle_Ball(Presets[Index], <3.1*(mod(Index, 4) - 1.5), 1.6 - 3.2*div(Index, 4), 0>, Size = 3,
                Visibility = 0.16, Edge = 0.33, Clumps = 1, Seed = Index)
#end
