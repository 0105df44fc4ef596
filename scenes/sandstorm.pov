// A sandstorm. The wall is simulated: heavy, dusty air runs along the ground and rears up at its
// front. --define Severity=1 is a light storm and 3 a heavy one; +KFF48 animates it.
#version 3.7;
#include "atmosphere.inc"
#include "storms.inc"

#ifndef (Severity) #declare Severity = 2; #end
#declare Seconds = (clock_on ? 28 + 80*clock : 56);
#declare Gloom = pow(min(max((Seconds - 70)/38, 0), 1), 2); // from 0 to 1, as the wall arrives
#declare Wind = <-3, 0, -12>;
#declare Sand = <0.55, 0.36, 0.19>;

#declare Crest = <-76, 19, -44>;
#declare Desert = Dunes(500*z, Height = 26, Wavelength = 130, Wind = Wind, Ripples = 0.6, Ripples_At = Crest, Albedo = Sand)
#declare Eye = Crest + 5.5*y;
camera { location Eye right x*image_width/image_height angle 68 look_at Eye + <0, 0.09, 1> }

Sun(Elevation = 21, Azimuth = -66, Brighten = 0.5 + 0.5*Severity*Gloom)
Earth(Albedo = Sand)
object { Desert }
Sandstorm(<-150, 0, 950>, Wind = Wind, Severity = Severity, Time = Seconds, Obstacle = Desert)

// The sand flies thicker as the wall comes near.
Flying_Sand(Eye + 2.5*z, Size = <6, 4, 4>, Wind = Wind + <-9, 0, 6>, Time = Seconds, Grain = 0.002,
            Count = 2000*Severity*Gloom + 300)
