// A sandstorm. The wall is simulated: heavy, dusty air runs along the ground and rears up at its
// front. --define Severity=1 is a light storm and 3 a heavy one; +KFF48 animates it.
#version 3.7;
#include "atmosphere.inc"
#include "storms.inc"

#ifndef (Severity) #declare Severity = 2; #end
#declare Seconds = (clock_on ? 28 + 80*clock : 62);
#macro Ramp(From, To) pow(min(max((Seconds - From)/(To - From), 0), 1), 2) #end

#declare Wind = <-3, 0, -12>;
#declare Sand = <0.55, 0.36, 0.19>;
#declare Eye = <-76, 24.5, -44>;
camera { location Eye right x*image_width/image_height angle 68 look_at Eye + <0, 0.11, 1> }

// The eye adapts as the light fails.
Sun(Elevation = 18, Azimuth = -67, Brighten = 0.5 + 0.5*Severity*Ramp(92, 108))
Earth(Albedo = Sand, Aureole = 0)

#declare Desert = Dunes(500*z, Width = 1300, Height = 26, Wavelength = 130, Wind = Wind, Albedo = Sand,
                        Ripples = 0.6, Ripples_At = Eye, Resolution = 560)
object { Desert }
Sandstorm(<-150, 0, 950>, Wind = Wind, Severity = Severity, Time = Seconds, Obstacle = Desert)
Flying_Sand(Eye + 2.5*z, Size = <6, 4, 4>, Wind = <-12, 0, -6>, Time = Seconds, Grain = 0.002,
            Shutter = 1/600, Count = 2000*Severity*Ramp(64, 100))
