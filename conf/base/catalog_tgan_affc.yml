# Expressions, and TGAN-AFFC. catalog.yml explains `metadata`, and has the patterns for a method's results.

_expression_table: &table
  type: au_pipeline.pipelines.datasets.Atomic
  dataset: pandas.ParquetDataset

expression_labels:
  <<: *table
  filepath: data/03_primary/${_run}/expression_labels.parquet
  metadata: {kedro-viz: {layer: corpus}}

expression_crops:
  <<: *table
  filepath: data/03_primary/${_run}/expression_crops.parquet
  metadata: {kedro-viz: {layer: faces}}

expression_summary:
  type: au_pipeline.pipelines.datasets.Record
  record: au_pipeline.corpora.summary.CorpusSummary
  filepath: data/05_model_input/${_run}/expression_summary.json
  metadata: {kedro-viz: {layer: folds}}
