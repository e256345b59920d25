# Your own label table: kedro run --pipeline=piap_df --env custom --params corpus.path=labels.csv
corpus:
  source: table
auxiliary:
  landmarks: null
  identity: null
