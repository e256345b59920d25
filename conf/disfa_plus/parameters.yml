# DISFA+: DISFA's eight AUs and threshold. It has no standard folds.
preset: paper
corpus:
  source: disfa_plus
  aus: [1, 2, 4, 6, 9, 12, 25, 26]
  present_from: 2
auxiliary:
  landmarks: null
  identity: null
