corpus: ckplus
