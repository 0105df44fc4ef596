// what: a physical medium that scatters more than it dims
// expect-error: 5
// expect-text: extinction.*must be 1
#version 3.7;
media { scattering { 1, 1 extinction 0.2 } physical }
