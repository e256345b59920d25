corpus: disfa
