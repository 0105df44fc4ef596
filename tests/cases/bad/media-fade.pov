// what: a negative fade_distance
// expect-error: 5
// expect-text: fade_distance must be 0
#version 3.7;
#declare Soft = media { fade_distance -1 }
