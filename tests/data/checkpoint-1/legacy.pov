background { rgb 0.5 }
