# Aff-Wild2: the AUs of its header. Its validation set is the test set.
preset: paper
corpus:
  source: affwild2
auxiliary:
  landmarks: null
  identity: null
