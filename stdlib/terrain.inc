// Something to put under a sky, in metres. See man 7 tyndall-stdlib.
#include "tyndall.inc"

#macro Bare_Ground(Albedo = <0.2, 0.16, 0.11>) Tyndall_Matt(Albedo) #end

// A material for Earth's Ground. Its ripples drift with the wind.
#macro Sea(Color = <0.004, 0.02, 0.035>, Waves = 0.3, Wavelength = 6, Wind = 2*x)
  Tyndall_Each_Within("Color", Color, 0, 1)
  Tyndall_Within("Waves", Waves, 0, 2)
  Tyndall_Positive("Wavelength", Wavelength)
  material {
    texture {
      pigment { rgb Tyndall_Triple(Color) }
      normal { wrinkles Waves scale Wavelength*<1.6, 0.6, 0.6> translate Wind*clock }
      finish { ambient 0 diffuse 1 specular 1.5 roughness 0.0015 reflection { 0, 0.9 fresnel } }
    }
    interior { ior 1.33 }
  }
#end

// Hedged fields on the level, woods on the slopes, rock where it is steep, and snow above a line.
#macro Countryside(Snow_Line = 2500, Woods = 0.35, Grass = <0.1, 0.135, 0.04>, Crops = <0.24, 0.2, 0.08>,
                   Trees = <0.028, 0.05, 0.02>, Rock = <0.16, 0.145, 0.13>)
  Tyndall_Each_Within("Grass", Grass, 0, 1)
  Tyndall_Each_Within("Crops", Crops, 0, 1)
  Tyndall_Each_Within("Trees", Trees, 0, 1)
  Tyndall_Each_Within("Rock", Rock, 0, 1)
  Tyndall_Within("Woods", Woods, 0, 1)
  #local Least = Tyndall_Threshold(Woods);
  #local Patches = function {
    0.8*Tyndall_Noise(x/900, y/400, z/900) + 0.5*Tyndall_Noise(x/230, y/230, z/230)
    + 0.25*Tyndall_Billow(x/45, y/45, z/45)
  }
  #local Wood = pigment {
    __billows scale 13 rotate <25, 35, 45>
    color_map { [0.5 rgb 0.3*Tyndall_Triple(Trees)] [0.9 rgb 1.5*Tyndall_Triple(Trees)] }
  }
  #local Plots = transform { scale <170, 1e4, 250> rotate 25*y }
  #local Crop = pigment {
    crackle metric 1 solid transform Plots
    color_map {
      [0 rgb 0.7*Tyndall_Triple(Grass)] [0.55 rgb 1.25*Tyndall_Triple(Grass)]
      [0.85 rgb Tyndall_Triple(Crops)] [1 rgb <0.6, 0.5, 0.6>*Tyndall_Triple(Crops)]
    }
  }
  #local Hedges = function { pattern { crackle metric 1 transform Plots } }
  #local Farm = pigment {
    function { Tyndall_Clamp(max(Patches(x, y, z) - Least, 0.45 - 9*Hedges(x, y, z) + 0.2*Tyndall_Billow(x/25, 0, z/25))) }
    pigment_map { [0 Crop] [0.05 Wood] }
  }
  #local Stone = pigment {
    bozo scale <300, 90, 300>
    color_map { [0 rgb 0.5*Tyndall_Triple(Rock)] [0.7 rgb 1.4*Tyndall_Triple(Rock)] }
  }
  #local Matt = finish { ambient 0 diffuse 1 }
  #local Fields = texture { pigment { Farm } finish { Matt } }
  #local Slopes = texture {
    pigment { slope y pigment_map { [0.85 Stone] [0.87 Wood] } }
    normal { wrinkles 0.3 scale 120 }
    finish { Matt }
  }
  #local Peaks = texture {
    pigment { slope y pigment_map { [0.84 Stone] [0.87 rgb 0.85] } }
    normal { wrinkles 0.4 scale 200 }
    finish { Matt }
  }
  #local Low = texture { slope y texture_map { [0.98 Slopes] [0.981 Fields] } }
  material {
    texture {
      function { Tyndall_Clamp(0.5 + (y - Snow_Line)/2000 + 0.06*Patches(x, y, z)) }
      texture_map { [0.49 Low] [0.5 Peaks] }
    }
  }
#end

// Ridged noise over x and z. Each octave is the stronger, the higher the last stood (Musgrave, 1994),
// and y is the strength of the first.
#macro Tyndall_Ridges(Octave, Last, Gain)
  #local Ridge = function { y*pow(max(0, 1 - 0.35*abs(Tyndall_Noise(x, 7.3*(8 - Octave), z))), 2) }
  #if (Octave < Last)
    #local Finer = Tyndall_Ridges(Octave + 1, Last, Gain)
    function {
      (1 - Gain)*Ridge(x, y, z) + Gain*Finer(1.66*x + 1.24*z, min(1, 1.6*Ridge(x, y, z)), 1.66*z - 1.24*x)
    }
  #else
    function { Ridge(x, y, z) }
  #end
#end

#macro Mountains(Position = 15e3*z, Width = 40e3, Height = 2000, Seed = 0, Size = 7*Height,
                 Roughness = 0.5, Ground = Countryside(), Resolution = 1000)
  Tyndall_Positive("Width", Width)
  Tyndall_Positive("Height", Height)
  Tyndall_Positive("Size", Size)
  Tyndall_Within("Roughness", Roughness, 0, 1)
  Tyndall_Within("Resolution", Resolution, 16, 8000)
  #local Octaves = max(1, min(10, ceil(ln(Resolution*Size/Width)/ln(2.07)) - 1));
  #local Ridges = Tyndall_Ridges(1, Octaves, 0.3 + 0.3*Roughness)
  #local Land = function { Ridges(x, 1, z) }
  #local Relief = Tyndall_Octave(Land, Size/Width, Seed, 0.5)
  #local Taper = function { pow(sin(pi*min(0.5, 2*x, 2 - 2*x)), 2) }
  height_field {
    function Resolution, Resolution { Taper(x, 0, 0)*Taper(y, 0, 0)*pow(Relief(x, 0, y), 1.6) }
    smooth
    translate <-0.5, -1e-4, -0.5>
    scale <Width, Height, Width>
    translate Tyndall_Triple(Position)
    material { Ground }
  }
#end
