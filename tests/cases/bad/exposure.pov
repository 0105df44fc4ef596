// what: an exposure given as a factor
// expect-error: 5
// expect-text: -40 to 40 stops
#version 3.7;
global_settings { exposure 1000 }
