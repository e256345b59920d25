# Every stage in under a minute. The scores mean nothing.
preset: smoke
rendering:
  corpus: {people: 9, frames: 32, uncoded_frames: 6, expression_frames: 7}
  auxiliary: {people: 6, frames: 8}
