corpus: affectnet
