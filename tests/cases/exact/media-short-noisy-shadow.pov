// what: a small, finely mottled cloud shades a short part of a long ray, between a panel's nodes
// args: +W2 +H2 --tolerance 0.001
// expect-all: 0.0920 0.0920 0.0920 0.001
// why: 0.0001 for each unit of the 920 that are lit
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location 0 direction z right 0.001*x up 0.001*y }
light_source { 1e5*y rgb 1 parallel point_at 0 }
box { <-9, -9, 0>, <9, 9, 1000> hollow pigment { rgbt 1 } interior { media { scattering { 1, rgb 0.0001 extinction 0 } } } }
box {
  <-20, 20, 460>, <20, 60, 540>
  hollow
  pigment { rgbt 1 }
  interior { media { absorption 3 density { bozo scale 0.2 } } }
}
