// what: a call that leaves out a parameter with no default
// expect-error: 6
// expect-text: needs its parameter 'Centre'
#version 3.7;
#macro Ball(Centre, Radius = 1) sphere { Centre, Radius } #end
Ball(Radius = 2)
