corpus: gemep
