# CK+: seven classes, from each sequence's first and last three frames, on ten folds.
preset: paper
corpus:
  source: ckplus_expressions
  classes: [anger, disgust, fear, happiness, neutral, sadness, surprise]
auxiliary:
  landmarks: null
  identity: null  # the paper has casia_webface:DIR
  most_identities: 100
folds:
  count: 10
