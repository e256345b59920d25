corpus: tfeid
