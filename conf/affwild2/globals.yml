corpus: affwild2
