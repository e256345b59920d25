# RAF-DB: the seven basic classes, on its own split.
preset: paper
corpus:
  source: rafdb
auxiliary:
  landmarks: null
  identity: null  # the paper has casia_webface:DIR
  most_identities: 100
