// Count balls of smoke, whose volumes add up to the same whatever their number.
#version 3.7;
#ifndef (Count) #declare Count = 1000; #end
global_settings { assumed_gamma 1 }
camera { location <0, 3, -12> right x*16/9 angle 55 look_at <0, 2.5, 0> }
light_source { <-30, 40, -20> rgb 1 media_attenuation on }
background { rgb <0.1, 0.15, 0.25> }
plane { y, 0 pigment { rgb 0.4 } }

#declare Size = 1.2*pow(10/Count, 1/3);
#declare Stream = seed(1);
#for (Index, 1, Count)
  sphere {
    0, Size
    hollow
    pigment { rgbt 1 }
    interior { media { scattering { 5, rgb 0.8 eccentricity 0.4 } density { spherical scale Size } } }
    translate <-5, 1.2, -2> + <10*rand(Stream), 3.5*rand(Stream), 4*rand(Stream)>
  }
#end
