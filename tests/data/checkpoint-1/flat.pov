#version 3.7;
global_settings { assumed_gamma 1 }
background { rgb <0.5, 0.2, 0.002> }
