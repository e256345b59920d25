corpus: open_model
