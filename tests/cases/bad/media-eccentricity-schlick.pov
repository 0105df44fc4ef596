// what: an eccentricity below -1 in a type that POV-Ray lacks
// expect-error: 5
// expect-text: above -1.*below 1
#version 3.7;
media { scattering { 6, 1 eccentricity -2 } }
