# TFEID: seven classes on ten folds.
preset: paper
corpus:
  source: tfeid
  classes: [anger, disgust, fear, happiness, neutral, sadness, surprise]
auxiliary:
  landmarks: null
  identity: null  # the paper has casia_webface:DIR
  most_identities: 100
folds:
  count: 10
