# GEMEP-FERA: twelve AUs, leaving out each of the seven people in turn.
preset: paper
corpus:
  source: gemep
auxiliary:
  landmarks: null
  identity: null
folds:
  skip_missing: true
  test_people:
    - [actor1]
    - [actor2]
    - [actor3]
    - [actor4]
    - [actor5]
    - [actor6]
    - [actor7]
