// what: every tiling and every pavement, summed over scattered points
// tolerance: 0.003
#version 3.7;
global_settings { assumed_gamma 1 }

#macro Show(Label)
  #local Random = seed(1);
  #local Sum = 0;
  #for (I, 1, 12)
    #local Sum = Sum + F(18 * rand(Random) - 9, 0, 18 * rand(Random) - 9).red / 12;
  #end
  #debug concat(Label, " ", str(Sum, 0, 4), "\n")
  #undef F
#end

#for (Number, 1, 27)
  #declare F = function { pigment { tiling Number color_map { [0 rgb 0] [1 rgb 1] } } }
  Show(concat("tiling ", str(Number, 0, 0)))
#end

#declare Counts = array[3][6] { {1, 1, 1, 3, 4, 12}, {1, 1, 2, 5, 12, 35}, {1, 1, 3, 7, 22, 0} }
#for (Kind, 0, 2) #for (Tiles, 1, 6) #for (Number, 1, Counts[Kind][Tiles - 1])
  #declare Sides = select(Kind - 1, 3, 4, 6);
  #declare Style = select(Kind - 1, 0, mod(Number, 3), 0);
  #declare F = function {
    pigment {
      pavement number_of_sides Sides number_of_tiles Tiles pattern Number
      exterior mod(Number + Tiles, 3) interior Style form Style color_map { [0 rgb 0] [1 rgb 1] }
    }
  }
  Show(concat("pavement ", vstr(3, <Sides, Tiles, Number>, " ", 0, 0)))
#end #end #end
