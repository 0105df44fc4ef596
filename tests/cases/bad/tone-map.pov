// what: an unknown tone map
// expect-error: 5
// expect-text: agx.*aces.*reinhard.*filmic
#version 3.7;
global_settings { tone_map "filmic" }
