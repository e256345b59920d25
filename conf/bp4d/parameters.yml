# BP4D: twelve AUs on the three folds of JAA-Net and later papers.
preset: paper
corpus:
  source: bp4d
  aus: [1, 2, 4, 6, 7, 10, 12, 14, 15, 17, 23, 24]
auxiliary:
  landmarks: null
  identity: null
folds:
  skip_missing: true
  test_people:
    - [F001, F002, F008, F009, F010, F016, F018, F023, M001, M004, M007, M008, M012, M014]
    - [F003, F005, F011, F013, F020, F022, M002, M005, M010, M011, M013, M016, M017, M018]
    - [F004, F006, F007, F012, F014, F015, F017, F019, F021, M003, M006, M009, M015]
