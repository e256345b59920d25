# Generated from the Kedro graph by `make dvc-stages`. Do not edit.
stages:
  piap_df_ablation:
    wdir: ../..
    cmd: kedro run --pipeline=piap_df_ablation --env=base --tags=learn
    deps:
    - src/au_pipeline/allocator.py
    - src/au_pipeline/assets.py
    - src/au_pipeline/bounds.py
    - src/au_pipeline/bundle
    - src/au_pipeline/corpora
    - src/au_pipeline/crops
    - src/au_pipeline/errors.py
    - src/au_pipeline/evaluation
    - src/au_pipeline/facs.py
    - src/au_pipeline/files.py
    - src/au_pipeline/garbage.py
    - src/au_pipeline/methods/piap_df
    - src/au_pipeline/pipelines/parameters.py
    - src/au_pipeline/pipelines/piap_df
    - src/au_pipeline/pipelines/piap_df_ablation
    - src/au_pipeline/pipelines/shared
    - src/au_pipeline/preparation
    - src/au_pipeline/progress.py
    - src/au_pipeline/reporting
    - src/au_pipeline/shape
    - src/au_pipeline/tables.py
    - src/au_pipeline/threads.py
    - src/au_pipeline/training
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
      - presets.paper.crops
      - presets.smoke.crops
    - conf/base/parameters_piap_df.yml:
      - piap_df
      - presets.demo.piap_df
      - presets.paper.piap_df
      - presets.smoke.piap_df
    outs:
    - data/08_reporting/demo/default/piap_df_ablation/metrics.json
    - data/08_reporting/demo/default/piap_df_ablation/predictions.parquet
    - data/08_reporting/demo/default/piap_df_ablation/report.html
  dpattnet_ablation:
    wdir: ../..
    cmd: kedro run --pipeline=dpattnet_ablation --env=base --tags=learn
    deps:
    - src/au_pipeline/allocator.py
    - src/au_pipeline/assets.py
    - src/au_pipeline/bounds.py
    - src/au_pipeline/bundle
    - src/au_pipeline/cluster.py
    - src/au_pipeline/corpora
    - src/au_pipeline/crops
    - src/au_pipeline/errors.py
    - src/au_pipeline/evaluation
    - src/au_pipeline/faces
    - src/au_pipeline/facs.py
    - src/au_pipeline/files.py
    - src/au_pipeline/garbage.py
    - src/au_pipeline/media
    - src/au_pipeline/methods/dpattnet
    - src/au_pipeline/parallel.py
    - src/au_pipeline/pipelines/dpattnet
    - src/au_pipeline/pipelines/dpattnet_ablation
    - src/au_pipeline/pipelines/parameters.py
    - src/au_pipeline/pipelines/shared
    - src/au_pipeline/preparation
    - src/au_pipeline/progress.py
    - src/au_pipeline/reporting
    - src/au_pipeline/scratch.py
    - src/au_pipeline/shape
    - src/au_pipeline/tables.py
    - src/au_pipeline/threads.py
    - src/au_pipeline/training
    - conf/base/catalog.yml
    - conf/base/globals.yml
    - data/05_model_input/demo/default/corpus_summary.json
    - data/03_primary/demo/default/crop_store.parquet
    - data/05_model_input/demo/default/fold_frames
    - data/05_model_input/demo/default/folds.json
    - data/03_primary/demo/default/labels.parquet
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
      - start_from
      - corpus
      - trainer
      - preparation.raw_limit_gb
    - conf/base/parameters_dpattnet.yml:
      - dpattnet
      - presets.demo.dpattnet
      - presets.paper.dpattnet
      - presets.smoke.dpattnet
    outs:
    - data/08_reporting/demo/default/dpattnet_ablation/metrics.json
    - data/08_reporting/demo/default/dpattnet_ablation/predictions.parquet
    - data/08_reporting/demo/default/dpattnet_ablation/report.html
  cjcrf_ablation:
    wdir: ../..
    cmd: kedro run --pipeline=cjcrf_ablation --env=base --tags=learn
    deps:
    - src/au_pipeline/allocator.py
    - src/au_pipeline/assets.py
    - src/au_pipeline/bounds.py
    - src/au_pipeline/bundle
    - src/au_pipeline/cluster.py
    - src/au_pipeline/corpora
    - src/au_pipeline/crops
    - src/au_pipeline/errors.py
    - src/au_pipeline/evaluation
    - src/au_pipeline/faces
    - src/au_pipeline/facs.py
    - src/au_pipeline/files.py
    - src/au_pipeline/media
    - src/au_pipeline/methods/cjcrf
    - src/au_pipeline/parallel.py
    - src/au_pipeline/pipelines/cjcrf
    - src/au_pipeline/pipelines/cjcrf_ablation
    - src/au_pipeline/pipelines/shared
    - src/au_pipeline/preparation
    - src/au_pipeline/progress.py
    - src/au_pipeline/reporting
    - src/au_pipeline/scratch.py
    - src/au_pipeline/shape
    - src/au_pipeline/tables.py
    - src/au_pipeline/training
    - conf/base/catalog.yml
    - conf/base/globals.yml
    - data/05_model_input/demo/default/corpus_summary.json
    - data/03_primary/demo/default/crop_store.parquet
    - data/05_model_input/demo/default/fold_frames
    - data/05_model_input/demo/default/folds.json
    - data/03_primary/demo/default/labels.parquet
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
      - preparation.raw_limit_gb
    - conf/base/parameters_cjcrf.yml:
      - cjcrf
      - presets.demo.cjcrf
      - presets.paper.cjcrf
      - presets.smoke.cjcrf
    outs:
    - data/08_reporting/demo/default/cjcrf_ablation/metrics.json
    - data/08_reporting/demo/default/cjcrf_ablation/predictions.parquet
    - data/08_reporting/demo/default/cjcrf_ablation/report.html
  tgan_affc_ablation:
    wdir: ../..
    cmd: kedro run --pipeline=tgan_affc_ablation --env=base --tags=learn
    deps:
    - src/au_pipeline/allocator.py
    - src/au_pipeline/assets.py
    - src/au_pipeline/bounds.py
    - src/au_pipeline/bundle
    - src/au_pipeline/corpora
    - src/au_pipeline/crops
    - src/au_pipeline/errors.py
    - src/au_pipeline/evaluation
    - src/au_pipeline/facs.py
    - src/au_pipeline/files.py
    - src/au_pipeline/garbage.py
    - src/au_pipeline/methods/tgan_affc
    - src/au_pipeline/pipelines/parameters.py
    - src/au_pipeline/pipelines/prepare
    - src/au_pipeline/pipelines/shared
    - src/au_pipeline/pipelines/tgan_affc
    - src/au_pipeline/pipelines/tgan_affc_ablation
    - src/au_pipeline/preparation
    - src/au_pipeline/progress.py
    - src/au_pipeline/reporting
    - src/au_pipeline/shape
    - src/au_pipeline/tables.py
    - src/au_pipeline/threads.py
    - src/au_pipeline/training
    - conf/base/catalog.yml
    - conf/base/globals.yml
    - data/05_model_input/demo/default/auxiliary_frames.parquet
    - data/03_primary/demo/default/expression_crops.parquet
    - data/03_primary/demo/default/expression_labels.parquet
    - data/05_model_input/demo/default/expression_summary.json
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
    outs:
    - data/08_reporting/demo/default/tgan_affc_ablation/metrics.json
    - data/08_reporting/demo/default/tgan_affc_ablation/predictions.parquet
    - data/08_reporting/demo/default/tgan_affc_ablation/report.html
