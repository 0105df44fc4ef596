// Clouds, in metres. See man 7 tyndall-stdlib.
//
// A cloud has a smooth body: a function that is above 0 inside it, and falls with the distance outside.
// Finer and finer noise is added to that. Each stage is a density of its own, so the costly ones are
// read only where the cheap ones leave something.
#include "tyndall.inc"

// Heaps billows of the size Grain on a Body. Level is 0 at the flat base and 1 at the top. Rising tops
// are crisp; the base and stray fragments are thin and torn.
#macro Tyndall_Heap(Body, Level, Grain, Detail, Seed, Shift)
  Tyndall_Within("Detail", Detail, 0, 2)
  #local Risen = Shift + clock*y;
  #local Lobes = Tyndall_Octave(Tyndall_Billow, Grain, Seed + 0.3, Risen)
  #local Curds = Tyndall_Octave(Tyndall_Billow, Grain/3.9, Seed + 0.4, Risen)
  #local Wisps = Tyndall_Octave(Tyndall_Billow, Grain/<13, 15, 13>, Seed + 0.5, Shift)
  #local Heap = function { Body(x, y, z) + 0.23*Lobes(x, y, z) }
  #local Torn = function { Tyndall_Clamp(max(1.2 - 4*Level(x, y, z), -0.8 - 4*Body(x, y, z))) }
  #local Top = function {
    Heap(x, y, z) + Detail*0.07*(Curds(x, y, z) + (0.25 - Torn(x, y, z))*Wisps(x, y, z))
  }
  #local Floor = function {
    9*Level(x, y, z) - 0.4 + 0.09*Lobes(x, y, z) - Detail*0.07*(2*Curds(x, y, z) + Wisps(x, y, z))
  }
  density { function { min(1, (Body(x, y, z) + 0.5)/0.3) } }
  density { function { min(1, 20*(Heap(x, y, z) + 0.2*Detail + 0.02)) } }
  density { function { min(1, min(Top(x, y, z), Floor(x, y, z))/(0.03 + 0.3*Torn(x, y, z))) } }
#end

#macro Cumulus(Position = <0, 1200, 6000>, Width = 3000, Height = 0.6*Width, Seed = 0, Detail = 1,
               Extinction = 200/Width, Eccentricity = 0.85, Wind = 5*x)
  Tyndall_Positive("Width", Width)
  Tyndall_Within("Height", Height, 0.1*Width, 3*Width)
  #local Towers = Tyndall_Octave(Tyndall_Noise, <0.3*Width, Height, 0.3*Width>, Seed, 0)
  #local Level = function { y/(1.15*Height) }
  #local Body = function {
    min(1.25 - (x*x + 1.5*z*z)*7/(Width*Width) + 0.42*Towers(x, y, z) - 1.9*pow(y/Height, 2),
        3.2 - 3.8*Level(x, y, z), 2.6 - 4.8*max(abs(x), 1.2*abs(z))/Width)
  }
  box {
    <-0.65*Width, 0, -0.54*Width>, <0.65*Width, 1.15*Height, 0.54*Width>
    Tyndall_Clear()
    interior {
      media {
        Tyndall_Droplets(Extinction, Eccentricity)
        Tyndall_Heap(Body, Level, Width/6, Detail, Seed, 0)
      }
    }
    translate Tyndall_Triple(Position) + Tyndall_Triple(Wind)*clock
  }
#end

// The height in a layer about the planet: 0 at its base and 1 at its top.
#macro Tyndall_Level(Base, Thickness, Radius)
  Tyndall_Not_Negative("Base", Base)
  Tyndall_Positive("Thickness", Thickness)
  Tyndall_Positive("Radius", Radius)
  function { (Tyndall_Height(x, y, z, Radius) - Base)/Thickness }
#end

// How far the wind has moved a layer that is then turned to its Heading.
#macro Tyndall_Drift(Wind, Heading)
  vrotate(Tyndall_Triple(Wind)*<clock, 0, clock>, -Heading*y)
#end

#macro Tyndall_Layer(Medium, Base, Thickness, Cover, Heading, Reach, Radius)
  #if (Cover > 0)
    intersection {
      sphere { -Radius*y, Radius + Base + Thickness }
      sphere { -Radius*y, Radius + Base inverse }
      #if (Reach > 0) sphere { Base*y, Reach + Thickness } #end
      Tyndall_Clear()
      interior { media { Medium } }
      rotate Heading*y
    }
  #end
#end

// The value that a layer's noise must pass. It rises out of bounds towards the Reach, if there is one.
#macro Tyndall_Bar(Cover, Reach)
  Tyndall_Not_Negative("Reach", Reach)
  #local Least = Tyndall_Threshold(Cover);
  function { Least #if (Reach > 0) + (4 - Least)*pow((x*x + z*z)/(Reach*Reach), 3) #end }
#end

#macro Cumulus_Layer(Base = 1200, Thickness = 1300, Cover = 0.3, Seed = 0, Size = 1.5*Thickness,
                     Detail = 1, Extinction = 0.07, Eccentricity = 0.85, Wind = 5*x, Reach = 0, Radius = 6360e3)
  #local Level = Tyndall_Level(Base, Thickness, Radius)
  Tyndall_Positive("Size", Size)
  #local Least = Tyndall_Bar(Cover, Reach)
  #local Shift = Tyndall_Drift(Wind, 0);
  #local Fronts = Tyndall_Octave(Tyndall_Noise, Size*<4.3, 10, 4.3>, Seed, Shift)
  #local Cells = Tyndall_Octave(Tyndall_Noise, Size*<1, 3.3, 1>, Seed + 0.1, Shift)
  #local Body = function {
    min(0.8*Cells(x, y, z) + 0.5*Fronts(x, y, z) - Least(x, y, z) - Level(x, y, z)*(1.7*Level(x, y, z) + 0.3),
        2.9 - 3.5*Level(x, y, z))
  }
  #local Medium = media {
    Tyndall_Droplets(Extinction, Eccentricity)
    Tyndall_Heap(Body, Level, Size/3.5, Detail, Seed, Shift)
  }
  Tyndall_Layer(Medium, Base, Thickness, Cover, 0, Reach, Radius)
#end

// Flat lumps, in rolls that lie along the Heading.
#macro Stratocumulus_Layer(Base = 1500, Thickness = 400, Cover = 0.6, Seed = 0, Size = 1.8*Thickness,
                           Detail = 1, Heading = 60, Extinction = 0.05, Eccentricity = 0.85,
                           Wind = 7*x, Reach = 0, Radius = 6360e3)
  #local Level = Tyndall_Level(Base, Thickness, Radius)
  Tyndall_Positive("Size", Size)
  Tyndall_Within("Detail", Detail, 0, 2)
  #local Least = Tyndall_Bar(Cover, Reach)
  #local Shift = Tyndall_Drift(Wind, Heading);
  #local Rolls = Tyndall_Octave(Tyndall_Noise, Size*<5, 10, 11>, Seed, Shift)
  #local Lumps = Tyndall_Octave(Tyndall_Billow, Size*<1, 2, 1.3>, Seed + 0.1, Shift)
  #local Rags = Tyndall_Octave(Tyndall_Billow, Size/<3.7, 5, 3.1>, Seed + 0.2, Shift)
  #local Wisps = Tyndall_Octave(Tyndall_Billow, Size/<12, 17, 10>, Seed + 0.3, Shift)
  #local Body = function {
    min(0.85*Rolls(x, y, z) - Least(x, y, z), 0.6) + 0.5*Lumps(x, y, z) + 0.05
    - 2*pow(max(1 - Level(x, y, z)/0.35, (Level(x, y, z) - 0.35)/0.65), 2)
  }
  #local Medium = media {
    Tyndall_Droplets(Extinction, Eccentricity)
    density { function { min(1, 4*(Body(x, y, z) + 0.5*Detail)) } }
    density { function { min(1, 2*(Body(x, y, z) + Detail*(0.2*Rags(x, y, z) - 0.1*Wisps(x, y, z)))) } }
  }
  Tyndall_Layer(Medium, Base, Thickness, Cover, Heading, Reach, Radius)
#end

#macro Stratus_Layer(Base = 400, Thickness = 350, Cover = 1, Seed = 0, Size = 2500, Detail = 1,
                     Extinction = 0.035, Eccentricity = 0.85, Wind = 3*x, Reach = 0, Radius = 6360e3)
  #local Level = Tyndall_Level(Base, Thickness, Radius)
  Tyndall_Positive("Size", Size)
  Tyndall_Within("Detail", Detail, 0, 2)
  #local Least = Tyndall_Bar(Cover, Reach)
  #local Shift = Tyndall_Drift(Wind, 0);
  #local Sheets = Tyndall_Octave(Tyndall_Noise, Size, Seed, Shift)
  #local Swell = Tyndall_Octave(Tyndall_Noise, Size/<2.3, 5, 3.1>, Seed + 0.1, Shift)
  #local Rags = Tyndall_Octave(Tyndall_Billow, Size/<9, 20, 11>, Seed + 0.2, Shift)
  #local Body = function {
    min(Sheets(x, y, z) - Least(x, y, z), 2.2 - abs(6*Level(x, y, z) - 3))
    + Detail*(0.4*Swell(x, y, z) - 0.15*Rags(x, y, z))
  }
  #local Medium = media {
    Tyndall_Droplets(Extinction, Eccentricity)
    density { function { min(1, Body(x, y, z)/1.5, 5 - abs(10*Level(x, y, z) - 5)) } }
  }
  Tyndall_Layer(Medium, Base, Thickness, Cover, 0, Reach, Radius)
#end

// Fibres of ice that the wind has drawn out along the Heading, and bent.
#macro Cirrus_Layer(Base = 8500, Thickness = 300, Cover = 0.4, Seed = 0, Size = 6000, Detail = 1,
                    Heading = 55, Extinction = 0.35/Thickness, Eccentricity = 0.76, Wind = 25*x,
                    Reach = 0, Radius = 6360e3)
  #local Level = Tyndall_Level(Base, Thickness, Radius)
  Tyndall_Positive("Size", Size)
  Tyndall_Within("Detail", Detail, 0, 2)
  #local Least = Tyndall_Bar(Cover, Reach)
  #local Shift = Tyndall_Drift(Wind, Heading);
  #local Bands = Tyndall_Octave(Tyndall_Noise, Size*<1, 1, 2.6>, Seed, Shift)
  #local Bends = Tyndall_Octave(Tyndall_Noise, Size*0.9, Seed + 0.1, Shift)
  #local Tufts = Tyndall_Octave(Tyndall_Noise, Size/<3.7, 2, 1.1>, Seed + 0.2, Shift)
  #local Hairs = Tyndall_Octave(Tyndall_Billow, Size/<19, 12, 1.9>, Seed + 0.3, Shift)
  #local Flecks = Tyndall_Octave(Tyndall_Billow, Size/<31, 20, 13>, Seed + 0.4, Shift)
  #local Fibres = function { 0.45*Tufts(x, y, z) - Detail*(0.2*Hairs(x, y, z) + 0.11*Flecks(x, y, z)) }
  #local Veil = function { 0.85*Bands(x, y, z) - Least(x, y, z) + 0.2 }
  #local Medium = media {
    Tyndall_Droplets(Extinction, Eccentricity)
    density { function { min(1, 2*(Veil(x, y, z) + 1), 3 - abs(6*Level(x, y, z) - 3)) } }
    density {
      function { pow(max(0, min(Veil(x, y, z), 1.5) + Fibres(x + 0.07*Size*Bends(x, y, z), y, z))/2, 2) }
    }
  }
  Tyndall_Layer(Medium, Base, Thickness, Cover, Heading, Reach, Radius)
#end
