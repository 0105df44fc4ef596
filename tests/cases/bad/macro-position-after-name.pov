// what: an argument by position after one by name
// expect-error: 6
// expect-text: another parameter's name
#version 3.7;
#macro Ball(Centre, Radius = 1) sphere { Centre, Radius } #end
Ball(Radius = 2, x)
