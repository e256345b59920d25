corpus: ckplus_expressions
