// A rippled sheet of about Count triangles.
#version 3.7;
#ifndef (Count) #declare Count = 2e6; #end
global_settings { assumed_gamma 1 }
camera { location <0.5, 0.6, -0.5> right x*16/9 look_at <0.5, 0, 0.4> }
light_source { <6, 5, -2> rgb 1 }

#declare Side = int(sqrt(Count/2));
mesh2 {
  vertex_vectors {
    (Side + 1)*(Side + 1)
    #for (Row, 0, Side) #for (Column, 0, Side)
      , <Column/Side, 0.03*sin(20*Column/Side)*cos(17*Row/Side), Row/Side>
    #end #end
  }
  face_indices {
    2*Side*Side
    #for (Row, 0, Side - 1) #for (Column, 0, Side - 1)
      #local First = Row*(Side + 1) + Column;
      , <First, First + 1, First + Side + 1>, <First + 1, First + Side + 2, First + Side + 1>
    #end #end
  }
  pigment { rgb <0.4, 0.7, 0.9> }
}
