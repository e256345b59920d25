corpus: bp4d_plus
