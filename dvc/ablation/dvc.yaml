# Generated from the Kedro graph by `make dvc-stages`. Do not edit.
stages:
  piap_df_ablation:
    wdir: ../..
    cmd: kedro run --pipeline=piap_df_ablation --env=base --tags=learn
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
    - data/08_reporting/demo/default/piap_df_ablation/metrics.json
    - data/08_reporting/demo/default/piap_df_ablation/predictions.parquet
    - data/08_reporting/demo/default/piap_df_ablation/report.html
