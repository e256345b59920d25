# BAUM-2i, from a table of path, subject and label: seven classes on ten folds.
preset: paper
corpus:
  source: table
  classes: [anger, disgust, fear, happiness, neutral, sadness, surprise]
auxiliary:
  landmarks: null
  identity: null  # the paper has casia_webface:DIR
  most_identities: 100
folds:
  count: 10
