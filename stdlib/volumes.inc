// Patches of particles, smoke and fire, in metres and degrees. See man 7 tyndall-stdlib.
#include "tyndall.inc"

// The rest of a container of particles. Rim is 0 on its surface and 1 at the depth of its Edge.
#macro Tyndall_Particles(Rim, Preset, Visibility, Spread, Clumps, Grain, Seed)
  Tyndall_Positive("Visibility", Visibility)
  Tyndall_Within("Spread", Spread, 0, 1)
  Tyndall_Within("Clumps", Clumps, 0, 1)
  Tyndall_Positive("Grain", Grain)
  #local Lobes = Tyndall_Octave(Tyndall_Billow, Grain, Seed, 0)
  #local Curds = Tyndall_Octave(Tyndall_Billow, Grain/3.3, Seed + 0.1, 0)
  #local Wisps = Tyndall_Octave(Tyndall_Billow, Grain/9, Seed + 0.2, 0)
  #local Gaps = function { max(0, 1 - 0.45*Lobes(x, y, z) - 0.2*Curds(x, y, z) - 0.08*Wisps(x, y, z)) }
  Tyndall_Clear()
  interior {
    media {
      __particles { Preset #if (Spread > 0) __spread Spread #end __visibility Visibility }
      density { function { min(1, Rim(x, y, z) - Clumps*Gaps(x, y, z)) } }
    }
  }
#end

#macro Particle_Box(Preset = "FOG_DROPLET_MEDIUM", Position = 0, Size = 2, Rotation = 0,
                    Visibility = 2*Tyndall_Least(Size), Edge = 0.2*Tyndall_Least(Size), Spread = 0,
                    Clumps = 0, Grain = 0.3*Tyndall_Least(Size), Seed = 0, Wind = 0)
  Tyndall_Each_Positive("Size", Size)
  Tyndall_Not_Negative("Edge", Edge)
  #local Half = Tyndall_Triple(Size)/2;
  #local Wide = Half.x;  #local High = Half.y;  #local Deep = Half.z;
  #local Rim = function {
    #if (Edge > 0) min(Wide - abs(x), High - abs(y), Deep - abs(z))/Edge #else 1 #end
  }
  box {
    -Half, Half
    Tyndall_Particles(Rim, Preset, Visibility, Spread, Clumps, Grain, Seed)
    rotate Tyndall_Triple(Rotation)
    translate Tyndall_Triple(Position) + Tyndall_Triple(Wind)*clock
  }
#end

#macro Particle_Ball(Preset = "FOG_DROPLET_MEDIUM", Position = 0, Size = 2, Rotation = 0,
                     Visibility = 2*Tyndall_Least(Size), Edge = 0.2*Tyndall_Least(Size), Spread = 0,
                     Clumps = 0, Grain = 0.3*Tyndall_Least(Size), Seed = 0, Wind = 0)
  Tyndall_Each_Positive("Size", Size)
  Tyndall_Not_Negative("Edge", Edge)
  #local Half = Tyndall_Triple(Size)/2;
  #local Wide = Half.x;  #local High = Half.y;  #local Deep = Half.z;
  #local Least = Tyndall_Least(Half);
  #local Rim = function {
    #if (Edge > 0) (1 - sqrt(pow(x/Wide, 2) + pow(y/High, 2) + pow(z/Deep, 2)))*Least/Edge #else 1 #end
  }
  sphere {
    0, 1 scale Half
    Tyndall_Particles(Rim, Preset, Visibility, Spread, Clumps, Grain, Seed)
    rotate Tyndall_Triple(Rotation)
    translate Tyndall_Triple(Position) + Tyndall_Triple(Wind)*clock
  }
#end

// A cone that the wind bends over. Its billows grow with it, since they are read in coordinates that
// spread as it does: across by its radius, and along by the logarithm of that.
#macro Smoke_Plume(Position = 0, Height = 10, Width = 0.4*Height, Source = Width/10, Rise = 2,
                   Wind = 0.6*x, Extinction = 25/Width, Albedo = 0.9, Eccentricity = 0.6, Detail = 1,
                   Seed = 0)
  Tyndall_Positive("Height", Height)
  Tyndall_Positive("Width", Width)
  Tyndall_Within("Source", Source, Width/1000, 0.9*Width)
  Tyndall_Positive("Rise", Rise)
  Tyndall_Not_Negative("Extinction", Extinction)
  Tyndall_Each_Within("Albedo", Albedo, 0, 1)
  Tyndall_Within("Detail", Detail, 0, 2)
  #local Air = Tyndall_Triple(Wind)*<1, 0, 1>;
  #local Lean = vlength(Air)/Rise;
  #local Growth = (Width - Source)/(2*Height);
  #local Radius = function(y) { Source/2 + Growth*max(y, 0) }
  #local Axis = function(y) { Lean*y*(0.4 + 0.6*y/Height) }
  #local Risen = 4*Rise*clock/Width*y;
  #local Sway = Tyndall_Octave(Tyndall_Noise, <3, 2.6, 3>, Seed, Risen)
  #local Lobes = Tyndall_Octave(Tyndall_Billow, 1.1, Seed + 0.1, Risen)
  #local Curds = Tyndall_Octave(Tyndall_Billow, 0.37, Seed + 0.2, Risen)
  #local Wisps = Tyndall_Octave(Tyndall_Billow, 0.13, Seed + 0.3, Risen)
  #local Column = function(x, y, z, Tyndall_T) {
    0.85 - sqrt(x*x + z*z) + 0.14*Sway(x, y, z) + (0.14 + 0.08*Tyndall_T)*Lobes(x, y, z)
    + Detail*((0.07 + 0.05*Tyndall_T)*Curds(x, y, z) + (0.01 - 0.07*Tyndall_T)*Wisps(x, y, z))
  }
  #local Across = function { (x - Axis(y))/Radius(y) }
  #local Along = function(y) { ln(2*Radius(y)/Source)/Growth }
  #local Scattered = Extinction*Tyndall_Triple(Albedo);
  box {
    <-0.7*Width*max(0.3, 1 - Lean), 0, -0.7*Width>, <Lean*Height + 0.7*Width, Height, 0.7*Width>
    Tyndall_Clear()
    interior {
      media {
        Tyndall_Droplets(Scattered, Eccentricity)
        absorption rgb Extinction - Scattered
        density { function { min(1, 4*(1.4 - sqrt(pow(Across(x, y, z), 2) + pow(z/Radius(y), 2))), 2*y/Source) } }
        density {
          function {
            min(1, Column(Across(x, y, z), Along(y), z/Radius(y), y/Height)/(0.06 + 0.8*pow(y/Height, 2)))
            *pow(1 - pow(y/Height, 2), 2)*sqrt(0.25*Width/Radius(y))
          }
        }
      }
    }
    #if (Lean > 0) rotate -degrees(atan2(Air.z, Air.x))*y #end
    translate Tyndall_Triple(Position)
  }
#end

// Planck's law under the CIE 1931 observer, as Wyman, Sloan and Shirley (2013) fit it, in linear sRGB.
#macro Tyndall_Glow(Temperature)
  #local Lobe = function(x, y, z, Tyndall_T) { exp(-0.5*pow((x - y)/select(x - y, z, Tyndall_T), 2)) }
  #local Sum = <0, 0, 0>;
  #for (Wave, 380, 780, 10)
    #local Sum = Sum + pow(560/Wave, 5)/(exp(1.4388e7/(Wave*Temperature)) - 1)*<
      1.056*Lobe(Wave, 599.8, 37.9, 31) + 0.362*Lobe(Wave, 442, 16, 26.7) - 0.065*Lobe(Wave, 501.1, 20.4, 26.2),
      0.821*Lobe(Wave, 568.8, 46.9, 40.5) + 0.286*Lobe(Wave, 530.9, 16.3, 31.1),
      1.217*Lobe(Wave, 437, 11.8, 36) + 0.681*Lobe(Wave, 459, 26, 13.8)>;
  #end
  <max(0, vdot(Sum, <3.2406, -1.5372, -0.4986>)), max(0, vdot(Sum, <-0.9689, 1.8758, 0.0415>)),
   max(0, vdot(Sum, <0.0557, -0.204, 1.057>))>
#end

#macro Tyndall_Luminance(Color) vdot(Color, <0.2126, 0.7152, 0.0722>) #end

#macro Black_Body(Temperature = 6500)
  Tyndall_Within("Temperature", Temperature, 500, 1e5)
  #local Glow = Tyndall_Glow(Temperature);
  (Glow/Tyndall_Luminance(Glow))
#end

// Soot that glows as a black body, from the Temperature at the heart to two thirds of it at the rim.
// The flame is drawn in a box one unit wide and high.
#macro Fire(Position = 0, Height = 1, Width = 0.5*Height, Temperature = 2100, Brightness = 5,
            Light = 1, Rise = 1.5, Wind = 0, Detail = 1, Seed = 0)
  Tyndall_Positive("Height", Height)
  Tyndall_Within("Width", Width, Height/20, 20*Height)
  Tyndall_Within("Temperature", Temperature, 800, 1e4)
  Tyndall_Not_Negative("Brightness", Brightness)
  Tyndall_Not_Negative("Light", Light)
  Tyndall_Positive("Rise", Rise)
  Tyndall_Within("Detail", Detail, 0, 2)
  #local Risen = Rise*clock/Height*y;
  #local Grain = min(Width, Height/2)*<1/Width, 2.2/Height, 1/Width>;
  #local Sway = Tyndall_Octave(Tyndall_Noise, <2, 0.45, 2>, Seed, Risen)
  #local Swing = Tyndall_Octave(Tyndall_Noise, <2, 0.45, 2>, Seed + 0.1, Risen)
  #local Tongues = Tyndall_Octave(Tyndall_Noise, 0.23*Grain, Seed + 0.2, Risen)
  #local Licks = Tyndall_Octave(Tyndall_Billow, 0.13*Grain, Seed + 0.3, Risen)
  #local Flame = function {
    min(1 - 5.5*(x*x + z*z)*(1 + 3.5*y) - 1.15*y + (0.15 + 0.25*y)*(Tongues(x, y, z) - Detail*0.5*Licks(x, y, z)),
        9*y - 5*(x*x + z*z), 3 - 3*y)
    *(1 - min(0.75, Detail*0.8*abs(Tongues(x, y, z) + 0.35*Licks(x, y, z))))
  }
  #local Heat = function {
    min(Flame(x + 0.08*y*Sway(x, y, z), y, z + 0.08*y*Swing(x, y, z)), 2 - 8*(x*x + z*z))
  }
  #local Heart = Tyndall_Luminance(Tyndall_Glow(Temperature));
  #local Lean = Tyndall_Triple(Wind)/Rise;
  #local Placing = transform {
    scale <Width, Height, Width>
    matrix <1, 0, 0, Lean.x, 1, Lean.z, 0, 0, 1, 0, 0, 0>
    translate Tyndall_Triple(Position)
  }
  cylinder {
    0, y, 0.5
    Tyndall_Clear()
    no_shadow
    interior {
      media {
        __physical __multiple_scattering off
        emission rgb 8*Brightness/Width
        density {
          function { Heat(x, y, z) }
          color_map {
            [0 rgb 0]
            #for (Step, 1, 8)
              [pow(Step/8, 1.5) rgb Tyndall_Glow(Temperature*(0.68 + 0.04*Step))/Heart]
            #end
          }
        }
      }
    }
    transform Placing
  }
  #if (Light > 0 & Brightness > 0)
    light_source {
      0.3*y rgb 0.5*Light*Brightness*Height/Width*Black_Body(0.93*Temperature)
      fade_distance Width/4 fade_power 2
      transform Placing
    }
  #end
#end
