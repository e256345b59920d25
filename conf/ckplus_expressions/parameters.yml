# CK+: seven classes, from each sequence's first and last three frames, on ten folds.
preset: paper
corpus:
  source: ckplus_expressions
  classes: [anger, disgust, fear, happiness, neutral, sadness, surprise]
auxiliary:
  landmarks: null
  identity: null
folds:
  count: 10
