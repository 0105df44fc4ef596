// what: an argument whose name the macro lacks
// expect-error: 6
// expect-text: no parameter 'Size'; it has Centre, Radius
#version 3.7;
#macro Ball(Centre, Radius = 1) sphere { Centre, Radius } #end
Ball(0, Size = 2)
