corpus: disfa_plus
