_open_run: ${globals:corpus}/${runtime_params:run_name}

open_photographs:
  type: MemoryDataset
  metadata: {kedro-viz: {layer: corpus}}

open_shard_folder:
  type: au_pipeline.pipelines.datasets.Folder
  filepath: data/02_intermediate/open_model
  metadata: {dvc: persist_uncached}

open_examples:
  type: au_pipeline.pipelines.datasets.Atomic
  dataset: pandas.ParquetDataset
  filepath: data/05_model_input/${_open_run}/open_examples.parquet
  metadata: {kedro-viz: {layer: folds}}

open_trainer:
  type: MemoryDataset
  copy_mode: assign

open_candidate:
  type: au_pipeline.pipelines.datasets.Bundles
  filepath: data/06_models/${_open_run}/open_model/candidate
  metadata: {kedro-viz: {layer: training}}

open_evidence:
  type: au_pipeline.pipelines.datasets.Atomic
  dataset: json.JSONDataset
  filepath: data/08_reporting/${_open_run}/open_model/evidence.json
  metadata: {kedro-viz: {layer: results}, track: artifact, announce: Scores}
