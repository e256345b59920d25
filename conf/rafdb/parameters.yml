# RAF-DB: the seven basic classes, on its own split.
preset: paper
corpus:
  source: rafdb
auxiliary:
  landmarks: null
  identity: null
