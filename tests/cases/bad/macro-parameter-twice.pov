// what: an argument given by position and by name
// expect-error: 6
// expect-text: 'Centre' twice
#version 3.7;
#macro Ball(Centre, Radius = 1) sphere { Centre, Radius } #end
Ball(0, Centre = x)
