corpus: bp4d
