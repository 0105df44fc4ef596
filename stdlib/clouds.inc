// Clouds, in metres. See man 7 tyndall-stdlib.
//
// Each has a function that is about the depth below its surface, in features of its own size. The
// density rises from 0 to 1 over a thin skin of that, and noise of finer and finer grain shapes it.
#include "tyndall.inc"

#macro Tyndall_Droplets(Extinction, Eccentricity)
  Tyndall_Not_Negative("Extinction", Extinction)
  Tyndall_Within("Eccentricity", Eccentricity, -0.99, 0.99)
  __physical
  scattering { 5, rgb Extinction eccentricity Eccentricity }
#end

// Cauliflower, in features of size 1 and smaller.
#declare Tyndall_Cauliflower = function {
  Tyndall_Billow(x, y, z) + 0.5*Tyndall_Billow(2.3*z, 2.3*x, 2.3*y)
  + 0.24*Tyndall_Billow(5.4*y, 5.4*z, 5.4*x) + 0.1*Tyndall_Noise(13*x, 13*y, 13*z)
}

#macro Cumulus(Position = <0, 1200, 6000>, Width = 3000, Height = 0.6*Width, Seed = 0, Detail = 1,
               Extinction = 150/Width, Eccentricity = 0.85, Wind = 5*x)
  Tyndall_Positive("Width", Width)
  Tyndall_Within("Height", Height, 0.1*Width, 3*Width)
  Tyndall_Within("Detail", Detail, 0, 2)
  #local Tall = 2*Height/Width;
  #local Start = Tyndall_Offset(Seed);
  #local X0 = Start.x;
  #local Y0 = Start.y - clock*2/Width;
  #local Z0 = Start.z;

  // Half the width is 1 here. A cone with a round top is broken into towers, and those into billows.
  #local Mound = function { 0.8 - sqrt(x*x + 1.3*z*z + 0.02)*0.85 - 0.75*pow(max(y/Tall, 0), 1.5) }
  #local Towers = function { 0.11*Tyndall_Noise(1.9*x + X0, 1.1*y + Y0, 1.9*z + Z0) }
  #local Billows = function { 0.05*Detail*Tyndall_Cauliflower(3*x + Z0, 3*y + Y0, 3*z + X0) }
  #local Depth = function(x, y, z, Tyndall_B) {
    min(Mound(x, y, z) + Towers(x, y, z) + Tyndall_B, 0.6*y + 0.15*Tyndall_B, 1.25 - abs(x), 1.15 - abs(z), 1.3*Tall - y)
  }
  box {
    <-1.25, -0.08, -1.15>, <1.25, 1.3*Tall, 1.15>
    scale Width/2
    Tyndall_Clear()
    interior {
      media {
        Tyndall_Droplets(Extinction, Eccentricity)
        density { function { Tyndall_Clamp(Depth(x, y, z, Billows(x, y, z))/0.025) } scale Width/2 }
      }
    }
    translate Tyndall_Triple(Position) + Tyndall_Triple(Wind)*clock
  }
#end

// A layer about the planet. Shape takes a place in features of the given Size and the height in the
// layer, from 0 to 1, and gives the density.
#macro Tyndall_Layer(Shape, Base, Thickness, Seed, Size, Heading, Extinction, Eccentricity, Wind, Radius)
  Tyndall_Not_Negative("Base", Base)
  Tyndall_Positive("Radius", Radius)
  #local Start = Tyndall_Offset(Seed) - vrotate(Tyndall_Triple(Wind), -Heading*y)*clock/Size;
  #local X0 = Start.x;
  #local Y0 = Start.y;
  #local Z0 = Start.z;
  difference {
    Tyndall_Shell(Radius, Base, Base + Thickness)
    interior {
      media {
        Tyndall_Droplets(Extinction, Eccentricity)
        density {
          function {
            Shape(x/Size + X0, y/Size + Y0, z/Size + Z0, (Tyndall_Height(x, y, z, Radius) - Base)/Thickness)
          }
          rotate Heading*y
        }
      }
    }
  }
#end

#macro Tyndall_Check_Layer(Thickness, Cover, Size, Detail)
  Tyndall_Positive("Thickness", Thickness)
  Tyndall_Within("Cover", Cover, 0, 1)
  Tyndall_Positive("Size", Size)
  Tyndall_Within("Detail", Detail, 0, 2)
#end

#macro Cumulus_Layer(Base = 1200, Thickness = 1100, Cover = 0.3, Seed = 0, Size = 1.7*Thickness, Detail = 1,
                     Extinction = 0.04, Eccentricity = 0.85, Wind = 5*x, Radius = 6360e3)
  Tyndall_Check_Layer(Thickness, Cover, Size, Detail)
  #local Least = Tyndall_Threshold(Cover);
  #local Weather = function {
    0.85*Tyndall_Noise(x, 0.4*y, z) + 0.45*Tyndall_Noise(0.23*z, 0.23*y, 0.23*x) - Least
  }
  #local Depth = function(Tyndall_H, Tyndall_W, Tyndall_B) {
    min(Tyndall_W + Tyndall_B - 1.9*Tyndall_H*Tyndall_H, 7*Tyndall_H - 0.2 + 0.3*Tyndall_B,
        4*(1 - Tyndall_H) + Tyndall_B - 0.7)
  }
  #local Shape = function(x, y, z, Tyndall_H) {
    Tyndall_Clamp(Depth(Tyndall_H, Weather(x, y, z), 0.3*Detail*Tyndall_Cauliflower(3.3*x, 3.3*y, 3.3*z))/0.15)
  }
  #if (Cover > 0)
    Tyndall_Layer(Shape, Base, Thickness, Seed, Size, 0, Extinction, Eccentricity, Wind, Radius)
  #end
#end

// Flat cells in rolls that lie across the Heading.
#macro Stratocumulus_Layer(Base = 1400, Thickness = 400, Cover = 0.65, Seed = 0, Size = 2*Thickness, Detail = 1,
                           Heading = 30, Extinction = 0.025, Eccentricity = 0.85, Wind = 7*x, Radius = 6360e3)
  Tyndall_Check_Layer(Thickness, Cover, Size, Detail)
  #local Least = Tyndall_Threshold(Cover);
  #local Weather = function {
    0.6*Tyndall_Billow(0.6*x, 0.5*y, 0.9*z) + 0.7*Tyndall_Noise(0.11*z, 0.11*y, 0.08*x) - Least
  }
  #local Ragged = function {
    0.3*Tyndall_Noise(2.6*x, 2.6*y, 2.6*z) + 0.17*Tyndall_Noise(6.1*z, 6.1*x, 6.1*y)
    + 0.09*Tyndall_Noise(15*y, 15*z, 15*x)
  }
  #local Shape = function(x, y, z, Tyndall_H) {
    Tyndall_Clamp((min(Weather(x, y, z), 1.2) + Detail*Ragged(x, y, z) + 0.15
                   - 2*pow(max(1 - Tyndall_H/0.3, (Tyndall_H - 0.3)/0.7), 2))/0.6)
  }
  #if (Cover > 0)
    Tyndall_Layer(Shape, Base, Thickness, Seed, Size, Heading, Extinction, Eccentricity, Wind, Radius)
  #end
#end

#macro Stratus_Layer(Base = 400, Thickness = 350, Cover = 1, Seed = 0, Size = 2500, Detail = 1,
                     Extinction = 0.035, Eccentricity = 0.85, Wind = 3*x, Radius = 6360e3)
  Tyndall_Check_Layer(Thickness, Cover, Size, Detail)
  #local Least = Tyndall_Threshold(Cover);
  #local Swell = function { 0.6*Tyndall_Noise(3.1*z, 5*y, 2.3*x) + 0.3*Tyndall_Noise(8.3*x, 11*y, 8.3*z) }
  #local Depth = function(Tyndall_H, Tyndall_W, Tyndall_S) {
    min(Tyndall_W + 0.5*Tyndall_S, 4.5*min(Tyndall_H, 1 - Tyndall_H) - 0.7 + 0.45*Tyndall_S)
  }
  #local Shape = function(x, y, z, Tyndall_H) {
    Tyndall_Clamp(Depth(Tyndall_H, Tyndall_Noise(x, y, z) - Least + 0.2, Detail*Swell(x, y, z))/1.2)
  }
  #if (Cover > 0)
    Tyndall_Layer(Shape, Base, Thickness, Seed, Size, 0, Extinction, Eccentricity, Wind, Radius)
  #end
#end

// Fibres of ice that the wind has drawn out along the Heading, and bent.
#macro Cirrus_Layer(Base = 8500, Thickness = 500, Cover = 0.4, Seed = 0, Size = 9000, Detail = 1, Heading = 55,
                    Extinction = 0.5/Thickness, Eccentricity = 0.76, Wind = 25*x, Radius = 6360e3)
  Tyndall_Check_Layer(Thickness, Cover, Size, Detail)
  #local Least = Tyndall_Threshold(Cover);
  #local Fibres = function {
    0.75*Tyndall_Noise(1.3*x, y, 0.45*z) + 0.45*Tyndall_Noise(4.1*x, y, 0.9*z)
    + Detail*(0.3*Tyndall_Noise(12*x, 2*y, 1.7*z) + 0.2*Tyndall_Noise(31*x, 4*y, 5*z))
  }
  #local Shape = function(x, y, z, Tyndall_H) {
    pow(Tyndall_Clamp((Fibres(x + 0.14*Tyndall_Noise(0.9*z, y, 0.9*x), y, z) - Least + 0.3)/2), 2)
    *max(0, 6*Tyndall_H*(1 - Tyndall_H))
  }
  #if (Cover > 0)
    Tyndall_Layer(Shape, Base, Thickness, Seed, Size, Heading, Extinction, Eccentricity, Wind, Radius)
  #end
#end
