// what: an image made from a function holds, at each pixel, what calling the function gives
// tolerance: 0.0001
#version 3.7;
global_settings { assumed_gamma 1 }
#declare Lumps = function { pattern { bozo scale 0.2 } }
#declare Land = function { 0.1 + 0.5*Lumps(x, y, 0) + 0.2*x + 0.1*y*y }
#declare Picture = function { pattern { image_pattern { function 37, 11 { Land(x, y, 0) } } } }
#declare Worst = 0;
#for (Row, 0, 10)
  #for (Column, 0, 36)
    #declare Stored = Picture((Column + 0.5)/37, 1 - (Row + 0.5)/11, 0);
    #declare Worst = max(Worst, abs(Stored - Land(Column/36, Row/10, 0)));
  #end
#end
#debug concat("worst ", str(Worst, 0, 6), "\n")
