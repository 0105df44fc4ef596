camera { orthographic location <3, 4, -5> right 1e300 * x up y look_at 0 }
sphere { 0, 1 hollow pigment { rgbt 1 } interior { media { absorption 1 } } }
