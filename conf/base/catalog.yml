# `metadata` says what becomes of a dataset:
#   track     MLflow logs it, as curves, metrics, a tally, a model or an artifact. Nothing else is logged.
#   dvc       how DVC treats it (see pipelines/dvc_stages.py); by default it is cached
#   announce  its path is printed at the end of a run

_run: ${globals:corpus}/${runtime_params:run_name}

_table: &table
  type: au_pipeline.pipelines.datasets.Atomic
  dataset: pandas.ParquetDataset
_json: &json
  type: au_pipeline.pipelines.datasets.Atomic
  dataset: json.JSONDataset
_page: &page
  type: au_pipeline.pipelines.datasets.Atomic
  dataset: text.TextDataset
  fs_args: {open_args_save: {mode: w, encoding: utf-8}}
_trainings: &trainings
  type: au_pipeline.pipelines.datasets.Record
  record: au_pipeline.training.trained.Trained
  by_fold: true
  metadata: {kedro-viz: {layer: training}, track: curves, dvc: hidden}

# Corpus

rendered_videos:
  type: au_pipeline.pipelines.datasets.Folder
  filepath: data/01_raw/${globals:corpus}
  metadata: {kedro-viz: {layer: corpus}, dvc: persist}

labels:
  <<: *table
  filepath: data/03_primary/${_run}/labels.parquet
  metadata: {kedro-viz: {layer: corpus}}

expression_labels:
  <<: *table
  filepath: data/03_primary/${_run}/expression_labels.parquet
  metadata: {kedro-viz: {layer: corpus}}

# Faces. Shards are named by fingerprint, so all runs on a corpus share one folder.

shard_folder:
  type: au_pipeline.pipelines.datasets.Folder
  filepath: data/02_intermediate/${globals:corpus}
  metadata: {dvc: persist_uncached}

faces:
  type: MemoryDataset
  metadata: &faces {kedro-viz: {layer: faces}}

frames:
  type: MemoryDataset
  metadata: *faces

# It names this machine's files, so DVC does not cache it.
aligned_faces:
  <<: *table
  filepath: data/03_primary/${_run}/aligned_faces.parquet
  metadata: {kedro-viz: {layer: faces}, dvc: persist_uncached}

# The shards of methods that have a crop recipe of their own.
recut_folder:
  type: au_pipeline.pipelines.datasets.Folder
  filepath: data/02_intermediate/.recut/${globals:corpus}
  metadata: {dvc: hidden}

crop_store:
  <<: *table
  filepath: data/03_primary/${_run}/crop_store.parquet
  metadata: *faces

expression_crops:
  <<: *table
  filepath: data/03_primary/${_run}/expression_crops.parquet
  metadata: *faces

patch_crops:
  type: MemoryDataset
  metadata: *faces

pi_map_labels:
  <<: *table
  filepath: data/04_feature/${_run}/pi_map_labels.parquet
  metadata: *faces

# Folds

folds:
  type: au_pipeline.pipelines.datasets.Record
  record: au_pipeline.evaluation.folds.Fold
  by_fold: true
  filepath: data/05_model_input/${_run}/folds.json
  metadata: &folds {kedro-viz: {layer: folds}}

fold_frames:
  <<: *table
  fold_suffix: .parquet
  filepath: data/05_model_input/${_run}/fold_frames
  metadata: *folds

auxiliary_frames:
  <<: *table
  filepath: data/05_model_input/${_run}/auxiliary_frames.parquet
  metadata: *folds

corpus_summary: &summary
  type: au_pipeline.pipelines.datasets.Record
  record: au_pipeline.corpora.summary.CorpusSummary
  filepath: data/05_model_input/${_run}/corpus_summary.json
  metadata: *folds

expression_summary:
  <<: *summary
  filepath: data/05_model_input/${_run}/expression_summary.json

# Training. Weights are kept by fingerprint too, and each stage's dataset records which are its own.

checkpoint_folder:
  type: au_pipeline.pipelines.datasets.Folder
  filepath: data/06_models/.checkpoints/${globals:corpus}
  metadata: {dvc: hidden}

"{method}_method":
  type: MemoryDataset
  copy_mode: assign

earlier_weights:
  type: MemoryDataset
  copy_mode: assign

"{stage}_network":
  <<: *trainings
  filepath: data/06_models/${_run}/stages/{stage}_network.json

"{stage}_generator":
  <<: *trainings
  filepath: data/06_models/${_run}/stages/{stage}_generator.json

"{stage}_encoder":
  <<: *trainings
  filepath: data/06_models/${_run}/stages/{stage}_encoder.json

"{stage}_student":
  <<: *trainings
  filepath: data/06_models/${_run}/stages/{stage}_student.json

"{stage}_cascade":
  <<: *trainings
  filepath: data/06_models/${_run}/stages/{stage}_cascade.json

cjcrf_constraint:
  <<: *trainings
  filepath: data/06_models/${_run}/stages/cjcrf_constraint.json

# Scores

"{method}_probabilities":
  <<: *table
  filepath: data/07_model_output/${_run}/{method}/probabilities.parquet
  metadata: &scores {kedro-viz: {layer: evaluation}}

"{method}_thresholds":
  <<: *json
  filepath: data/07_model_output/${_run}/{method}/thresholds.json
  metadata: *scores

"{method}_predictions":
  <<: *table
  filepath: data/08_reporting/${_run}/{method}/predictions.parquet
  metadata: {kedro-viz: {layer: evaluation}, track: tally}

"{method}_metrics":
  <<: *json
  filepath: data/08_reporting/${_run}/{method}/metrics.json
  metadata: {kedro-viz: {layer: evaluation}, track: metrics}

# Results

"{method}_headline":
  <<: *json
  filepath: data/08_reporting/${_run}/{method}/headline.json
  metadata: {kedro-viz: {layer: results}}

"{method}_breakdown":
  type: au_pipeline.pipelines.datasets.Atomic
  dataset: pandas.CSVDataset
  filepath: data/08_reporting/${_run}/{method}/breakdown.csv
  metadata: {kedro-viz: {layer: results}}

"{method}_report":
  <<: *page
  filepath: data/08_reporting/${_run}/{method}/report.html
  metadata: {kedro-viz: {layer: results}, track: artifact, announce: Report}

"{method}_faces_page":
  <<: *page
  filepath: data/08_reporting/${_run}/{method}/faces.html
  metadata: {kedro-viz: {layer: results}, dvc: hidden}

"{method}_fold_bundles":
  type: au_pipeline.pipelines.datasets.Bundles
  filepath: data/06_models/${_run}/{method}/folds
  metadata: {kedro-viz: {layer: results}}

"{method}_model":
  type: au_pipeline.pipelines.datasets.Bundles
  filepath: data/06_models/${_run}/{method}/model
  metadata: {kedro-viz: {layer: results}, track: model, announce: Model}

# Fusion and the comparison look for finished runs here. pipelines/dvc_stages.py names the files that they depend on.

models_of_all_runs:
  type: au_pipeline.pipelines.datasets.Folder
  filepath: data/06_models/${globals:corpus}
  metadata: {dvc: hidden}

outputs_of_all_runs:
  type: au_pipeline.pipelines.datasets.Folder
  filepath: data/07_model_output/${globals:corpus}
  metadata: {dvc: hidden}

reports_of_all_runs:
  type: au_pipeline.pipelines.datasets.Folder
  filepath: data/08_reporting/${globals:corpus}
  metadata: {dvc: hidden}

"comparison_as_{suffix}":
  <<: *page
  filepath: data/08_reporting/${_run}/comparison.{suffix}
  metadata: {kedro-viz: {layer: results}, announce: Table}
