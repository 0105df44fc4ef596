// One row of slab.tsv: a wide, even slab of optical depth Tau, whose top a beam meets at the cosine
// Mu0. The camera looks at its top (Side = 1) or its base (Side = -1) at the cosine Mu. The light
// that it sees travels at Phi degrees, in azimuth, from the beam.
#version 3.7;
global_settings { assumed_gamma 1 }

#declare Beam = <sqrt(1 - Mu0*Mu0), -Mu0, 0>;
#declare Out = vrotate(<sqrt(1 - Mu*Mu), Side*Mu, 0>, Phi*y);
#declare Across = vrotate(z, Phi*y);

camera {
  orthographic location 5*Out - y/2 direction -Out right Across/10 up vcross(Out, Across)/10
}
light_source { -1e4*Beam rgb Brightness parallel point_at 0 }

box {
  <-500, -1, -500>, <500, 0, 500>
  hollow
  pigment { rgbt 1 }
  interior {
    media {
      physical
      scattering { 5, rgb Tau*Albedo eccentricity G }
      absorption rgb Tau*(1 - Albedo)
    }
  }
}
