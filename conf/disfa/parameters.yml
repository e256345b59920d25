# DISFA: eight AUs at intensity 2 or more, on the three folds of JAA-Net and later papers.
preset: paper
corpus:
  source: disfa
  aus: [1, 2, 4, 6, 9, 12, 25, 26]
  present_from: 2
auxiliary:
  landmarks: null
  identity: null
folds:
  skip_missing: true
  test_people:
    - [SN001, SN002, SN009, SN010, SN016, SN026, SN027, SN030, SN032]
    - [SN006, SN011, SN012, SN013, SN018, SN021, SN024, SN028, SN031]
    - [SN003, SN004, SN005, SN007, SN008, SN017, SN023, SN025, SN029]
piap_df:  # the paper fine-tunes BP4D's PIAP (start_from), without DF
  use_feedback: false
  start_before_feedback: true
