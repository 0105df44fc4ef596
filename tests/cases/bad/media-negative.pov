// what: a negative coefficient in a physical medium
// expect-error: 5
// expect-text: absorption.*0 or more
#version 3.7;
media { physical absorption <1, -1, 1> }
