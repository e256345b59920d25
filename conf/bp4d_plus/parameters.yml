# BP4D+: BP4D's twelve AUs. It has no standard folds.
preset: paper
corpus:
  source: bp4d_plus
  aus: [1, 2, 4, 6, 7, 10, 12, 14, 15, 17, 23, 24]
auxiliary:
  landmarks: null
  identity: null
