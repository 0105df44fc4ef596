#declare Dust = density { fluid { 0, 1 resolution 8 time 0.1 obstacle { sphere { 0.5, 0.1 } } } }
