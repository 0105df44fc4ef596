// Count spheres in a cube.
#version 3.7;
#ifndef (Count) #declare Count = 1e6; #end
global_settings { assumed_gamma 1 }
camera { location <1.6, 1.4, -1.3> right x*16/9 look_at 0.5 }
light_source { <3, 9, -6> rgb 1 }

#declare Size = 0.25*pow(Count, -1/3);
#declare Stream = seed(1);
#for (Index, 1, Count)
  sphere { <rand(Stream), rand(Stream), rand(Stream)>, Size pigment { rgb <0.9, 0.6, 0.3> } }
#end
