// what: no octaves
// expect-error: 5
// expect-text: 1 to 16 octaves
#version 3.7;
media { multiple_scattering octaves 0 }
