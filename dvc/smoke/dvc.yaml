# Generated from the Kedro graph by `make dvc-stages`. Do not edit.
stages:
  prepare:
    wdir: ../..
    cmd: kedro run --pipeline=prepare --env=smoke --tags=prepare
    deps:
    - src/au_pipeline
    - conf/base/catalog.yml
    - conf/base/catalog_cjcrf.yml
    - conf/base/catalog_dpattnet.yml
    - conf/base/catalog_open_model.yml
    - conf/base/catalog_tgan_affc.yml
    - conf/base/globals.yml
    - conf/smoke/globals.yml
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
    - conf/smoke/parameters.yml:
      - preset
      - rendering
    outs:
    - data/03_primary/smoke/default/aligned_faces.parquet:
        persist: true
        cache: false
    - data/05_model_input/smoke/default/auxiliary_frames.parquet
    - data/05_model_input/smoke/default/corpus_summary.json
    - data/03_primary/smoke/default/crop_store.parquet
    - data/03_primary/smoke/default/expression_crops.parquet
    - data/03_primary/smoke/default/expression_labels.parquet
    - data/05_model_input/smoke/default/expression_summary.json
    - data/05_model_input/smoke/default/fold_frames
    - data/05_model_input/smoke/default/folds.json
    - data/03_primary/smoke/default/labels.parquet
    - data/04_feature/smoke/default/pi_map_labels.parquet
    - data/01_raw/smoke:
        persist: true
    - data/02_intermediate/smoke:
        persist: true
        cache: false
  piap_df:
    wdir: ../..
    cmd: kedro run --pipeline=piap_df --env=smoke --tags=learn
    deps:
    - src/au_pipeline
    - conf/base/catalog.yml
    - conf/base/catalog_cjcrf.yml
    - conf/base/catalog_dpattnet.yml
    - conf/base/catalog_open_model.yml
    - conf/base/catalog_tgan_affc.yml
    - conf/base/globals.yml
    - conf/smoke/globals.yml
    - data/05_model_input/smoke/default/auxiliary_frames.parquet
    - data/05_model_input/smoke/default/corpus_summary.json
    - data/03_primary/smoke/default/crop_store.parquet
    - data/05_model_input/smoke/default/fold_frames
    - data/05_model_input/smoke/default/folds.json
    - data/03_primary/smoke/default/labels.parquet
    - data/04_feature/smoke/default/pi_map_labels.parquet
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
      - start_from
      - corpus
      - trainer
      - presets.demo.crops
      - presets.paper.crops
      - presets.smoke.crops
    - conf/base/parameters_piap_df.yml:
      - piap_df
      - presets.demo.piap_df
      - presets.paper.piap_df
      - presets.smoke.piap_df
    - conf/smoke/parameters.yml:
      - preset
    outs:
    - data/06_models/smoke/default/piap_df/folds
    - data/08_reporting/smoke/default/piap_df/headline.json:
        cache: false
    - data/08_reporting/smoke/default/piap_df/metrics.json
    - data/06_models/smoke/default/piap_df/model
    - data/08_reporting/smoke/default/piap_df/predictions.parquet
    - data/07_model_output/smoke/default/piap_df/probabilities.parquet
    - data/08_reporting/smoke/default/piap_df/report.html
    - data/07_model_output/smoke/default/piap_df/thresholds.json
  dpattnet:
    wdir: ../..
    cmd: kedro run --pipeline=dpattnet --env=smoke --tags=learn
    deps:
    - src/au_pipeline
    - conf/base/catalog.yml
    - conf/base/catalog_cjcrf.yml
    - conf/base/catalog_dpattnet.yml
    - conf/base/catalog_open_model.yml
    - conf/base/catalog_tgan_affc.yml
    - conf/base/globals.yml
    - conf/smoke/globals.yml
    - data/05_model_input/smoke/default/corpus_summary.json
    - data/03_primary/smoke/default/crop_store.parquet
    - data/05_model_input/smoke/default/fold_frames
    - data/05_model_input/smoke/default/folds.json
    - data/03_primary/smoke/default/labels.parquet
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
      - start_from
      - corpus
      - preparation
      - trainer
    - conf/base/parameters_dpattnet.yml:
      - dpattnet
      - presets.demo.dpattnet
      - presets.paper.dpattnet
      - presets.smoke.dpattnet
    - conf/smoke/parameters.yml:
      - preset
    outs:
    - data/06_models/smoke/default/dpattnet/folds
    - data/08_reporting/smoke/default/dpattnet/headline.json:
        cache: false
    - data/08_reporting/smoke/default/dpattnet/metrics.json
    - data/06_models/smoke/default/dpattnet/model
    - data/08_reporting/smoke/default/dpattnet/predictions.parquet
    - data/07_model_output/smoke/default/dpattnet/probabilities.parquet
    - data/08_reporting/smoke/default/dpattnet/report.html
    - data/07_model_output/smoke/default/dpattnet/thresholds.json
  cjcrf:
    wdir: ../..
    cmd: kedro run --pipeline=cjcrf --env=smoke --tags=learn
    deps:
    - src/au_pipeline
    - conf/base/catalog.yml
    - conf/base/catalog_cjcrf.yml
    - conf/base/catalog_dpattnet.yml
    - conf/base/catalog_open_model.yml
    - conf/base/catalog_tgan_affc.yml
    - conf/base/globals.yml
    - conf/smoke/globals.yml
    - data/05_model_input/smoke/default/corpus_summary.json
    - data/03_primary/smoke/default/crop_store.parquet
    - data/05_model_input/smoke/default/fold_frames
    - data/05_model_input/smoke/default/folds.json
    - data/03_primary/smoke/default/labels.parquet
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
      - preparation
    - conf/base/parameters_cjcrf.yml:
      - cjcrf
      - presets.demo.cjcrf
      - presets.paper.cjcrf
      - presets.smoke.cjcrf
    - conf/smoke/parameters.yml:
      - preset
    outs:
    - data/06_models/smoke/default/cjcrf/folds
    - data/08_reporting/smoke/default/cjcrf/headline.json:
        cache: false
    - data/08_reporting/smoke/default/cjcrf/metrics.json
    - data/06_models/smoke/default/cjcrf/model
    - data/08_reporting/smoke/default/cjcrf/predictions.parquet
    - data/07_model_output/smoke/default/cjcrf/probabilities.parquet
    - data/08_reporting/smoke/default/cjcrf/report.html
    - data/07_model_output/smoke/default/cjcrf/thresholds.json
  tgan_affc:
    wdir: ../..
    cmd: kedro run --pipeline=tgan_affc --env=smoke --tags=learn
    deps:
    - src/au_pipeline
    - conf/base/catalog.yml
    - conf/base/catalog_cjcrf.yml
    - conf/base/catalog_dpattnet.yml
    - conf/base/catalog_open_model.yml
    - conf/base/catalog_tgan_affc.yml
    - conf/base/globals.yml
    - conf/smoke/globals.yml
    - data/05_model_input/smoke/default/auxiliary_frames.parquet
    - data/03_primary/smoke/default/expression_crops.parquet
    - data/03_primary/smoke/default/expression_labels.parquet
    - data/05_model_input/smoke/default/expression_summary.json
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
      - refit
      - start_from
      - corpus
      - folds
      - trainer
      - presets.demo.crops
      - presets.paper.crops
      - presets.smoke.crops
    - conf/base/parameters_tgan_affc.yml:
      - tgan_affc
      - presets.demo.tgan_affc
      - presets.paper.tgan_affc
      - presets.smoke.tgan_affc
    - conf/smoke/parameters.yml:
      - preset
    outs:
    - data/06_models/smoke/default/tgan_affc/folds
    - data/08_reporting/smoke/default/tgan_affc/headline.json:
        cache: false
    - data/08_reporting/smoke/default/tgan_affc/metrics.json
    - data/06_models/smoke/default/tgan_affc/model
    - data/08_reporting/smoke/default/tgan_affc/predictions.parquet
    - data/07_model_output/smoke/default/tgan_affc/probabilities.parquet
    - data/08_reporting/smoke/default/tgan_affc/report.html
  fusion:
    wdir: ../..
    cmd: kedro run --pipeline=fusion --env=smoke --tags=learn
    deps:
    - src/au_pipeline
    - conf/base/catalog.yml
    - conf/base/catalog_cjcrf.yml
    - conf/base/catalog_dpattnet.yml
    - conf/base/catalog_open_model.yml
    - conf/base/catalog_tgan_affc.yml
    - conf/base/globals.yml
    - conf/smoke/globals.yml
    - data/05_model_input/smoke/default/corpus_summary.json
    - data/03_primary/smoke/default/crop_store.parquet
    - data/05_model_input/smoke/default/fold_frames
    - data/05_model_input/smoke/default/folds.json
    - data/03_primary/smoke/default/labels.parquet
    - data/06_models/smoke/default/piap_df/folds
    - data/07_model_output/smoke/default/piap_df/probabilities.parquet
    - data/08_reporting/smoke/default/piap_df/metrics.json
    - data/06_models/smoke/default/dpattnet/folds
    - data/07_model_output/smoke/default/dpattnet/probabilities.parquet
    - data/08_reporting/smoke/default/dpattnet/metrics.json
    - data/06_models/smoke/default/cjcrf/folds
    - data/07_model_output/smoke/default/cjcrf/probabilities.parquet
    - data/08_reporting/smoke/default/cjcrf/metrics.json
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
    - conf/base/parameters_fusion.yml:
      - fusion
      - presets.demo.fusion
      - presets.paper.fusion
      - presets.smoke.fusion
    - conf/smoke/parameters.yml:
      - preset
    outs:
    - data/06_models/smoke/default/fusion/folds
    - data/08_reporting/smoke/default/fusion/headline.json:
        cache: false
    - data/08_reporting/smoke/default/fusion/metrics.json
    - data/06_models/smoke/default/fusion/model
    - data/08_reporting/smoke/default/fusion/predictions.parquet
    - data/07_model_output/smoke/default/fusion/probabilities.parquet
    - data/08_reporting/smoke/default/fusion/report.html
    - data/07_model_output/smoke/default/fusion/thresholds.json
