// what: an eccentricity of 1 in a physical medium
// expect-error: 5
// expect-text: above -1.*below 1
#version 3.7;
media { scattering { 5, 1 eccentricity 1 }
  physical }
