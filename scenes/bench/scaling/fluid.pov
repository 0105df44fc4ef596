// what: 30 steps of a fluid with every feature but diffusion, in Count cells in the ratio 2:1:1
#ifndef (Count) #declare Count = 524288; #end
#declare Side = floor(pow(4*Count, 1/3) + 0.5);
#declare Dust = density {
  fluid {
    0, <2, 1, 1> resolution Side time_step 1.5/Side time 30.01*1.5/Side
    open -x open <1, 1, 0> wind x buoyancy -1 vorticity 3 settling 0.02 dissipation 0.1
    detail 0.3 fineness 1
    source { box { 0, <0.1, 0.5, 1> } }
    obstacle { sphere { <0.6, 0, 0.5>, 0.2 } }
    bubbles { count 20 radius 0.08 velocity -x }
  }
}
