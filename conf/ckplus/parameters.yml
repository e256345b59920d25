# CK+: the common AUs of each sequence's last frame.
preset: paper
corpus:
  source: ckplus
  aus: [1, 2, 4, 5, 6, 7, 9, 12, 15, 17, 20, 23, 24, 25, 27]
auxiliary:
  landmarks: null
  identity: null
