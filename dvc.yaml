# Generated from the Kedro graph by `make dvc-stages`. Do not edit.
stages:
  prepare:
    cmd: kedro run --pipeline=prepare --env=base --tags=prepare
    deps:
    - src/au_pipeline
    - conf/base/catalog.yml
    - conf/base/globals.yml
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
      - refit
      - corpus
      - auxiliary
      - rendering
      - folds
      - preparation
      - presets.demo.crops
      - presets.paper.crops
      - presets.smoke.crops
    outs:
    - data/03_primary/demo/default/aligned_faces.parquet:
        persist: true
        cache: false
    - data/05_model_input/demo/default/auxiliary_frames.parquet
    - data/05_model_input/demo/default/corpus_summary.json
    - data/03_primary/demo/default/crop_store.parquet
    - data/05_model_input/demo/default/fold_frames
    - data/05_model_input/demo/default/folds.json
    - data/03_primary/demo/default/labels.parquet
    - data/04_feature/demo/default/pi_map_labels.parquet
    - data/01_raw/demo:
        persist: true
    - data/02_intermediate/demo:
        persist: true
        cache: false
  piap_df:
    cmd: kedro run --pipeline=piap_df --env=base --tags=learn
    deps:
    - src/au_pipeline
    - conf/base/catalog.yml
    - conf/base/globals.yml
    - data/05_model_input/demo/default/auxiliary_frames.parquet
    - data/05_model_input/demo/default/corpus_summary.json
    - data/03_primary/demo/default/crop_store.parquet
    - data/05_model_input/demo/default/fold_frames
    - data/05_model_input/demo/default/folds.json
    - data/03_primary/demo/default/labels.parquet
    - data/04_feature/demo/default/pi_map_labels.parquet
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
      - start_from
      - corpus
      - trainer
      - presets.demo.crops
      - presets.demo.trainer
      - presets.paper.crops
      - presets.paper.trainer
      - presets.smoke.crops
      - presets.smoke.trainer
    - conf/base/parameters_piap_df.yml:
      - piap_df
      - presets.demo.piap_df
      - presets.paper.piap_df
      - presets.smoke.piap_df
    outs:
    - data/06_models/demo/default/piap_df/folds
    - data/08_reporting/demo/default/piap_df/metrics.json
    - data/06_models/demo/default/piap_df/model
    - data/08_reporting/demo/default/piap_df/predictions.parquet
    - data/07_model_output/demo/default/piap_df/probabilities.parquet
    - data/08_reporting/demo/default/piap_df/report.html
    - data/07_model_output/demo/default/piap_df/thresholds.json
    metrics:
    - data/08_reporting/demo/default/piap_df/headline.json:
        cache: false
