corpus: custom
