corpus: smoke
