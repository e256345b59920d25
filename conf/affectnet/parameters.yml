# AffectNet, either release: seven classes. Its validation set is the test set.
preset: paper
corpus:
  source: affectnet
  classes: [anger, disgust, fear, happiness, neutral, sadness, surprise]
auxiliary:
  landmarks: null
  identity: null  # the paper has casia_webface:DIR
  most_identities: 100
