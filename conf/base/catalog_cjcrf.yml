# CJCRF and fusion. catalog.yml explains the metadata, and has the datasets that every method shares.

_fittings: &fittings
  type: au_pipeline.pipelines.datasets.Record
  record: au_pipeline.training.trained.Trained
  by_fold: true
  metadata: {kedro-viz: {layer: training}, track: curves, dvc: hidden}

cjcrf_method:
  type: MemoryDataset
  copy_mode: assign

cjcrf_constraint:
  <<: *fittings
  filepath: data/06_models/${globals:corpus}/${runtime_params:run_name}/stages/cjcrf_constraint.json

"{stage}_cascade":
  <<: *fittings
  filepath: data/06_models/${globals:corpus}/${runtime_params:run_name}/stages/{stage}_cascade.json

# Where fusion looks for finished runs. pipelines/dvc_stages.py names the files in them that its stage depends on.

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
