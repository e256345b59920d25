# SEMAINE, as in FERA 2015: six AUs, tested on the development recordings.
preset: paper
corpus:
  source: semaine
auxiliary:
  landmarks: null
  identity: null
folds:
  skip_missing: true
  test_people:
    - [rec9, rec13, rec15, rec20, rec24, rec26, rec38, rec42, rec44, rec46, rec49, rec51, rec53, rec55, rec58]
