# TFEID: seven classes on ten folds.
preset: paper
corpus:
  source: tfeid
  classes: [anger, disgust, fear, happiness, neutral, sadness, surprise]
auxiliary:
  landmarks: null
  identity: null
folds:
  count: 10
