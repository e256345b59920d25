# Generated from the Kedro graph by `make dvc-stages`. Do not edit.
stages:
  prepare:
    cmd: kedro run --pipeline=prepare --env=base --tags=prepare
    deps:
    - src/au_pipeline/allocator.py
    - src/au_pipeline/assets.py
    - src/au_pipeline/bounds.py
    - src/au_pipeline/bundle
    - src/au_pipeline/clock.py
    - src/au_pipeline/cluster.py
    - src/au_pipeline/corpora
    - src/au_pipeline/crops
    - src/au_pipeline/errors.py
    - src/au_pipeline/evaluation
    - src/au_pipeline/faces
    - src/au_pipeline/facs.py
    - src/au_pipeline/files.py
    - src/au_pipeline/media
    - src/au_pipeline/parallel.py
    - src/au_pipeline/pipelines/parameters.py
    - src/au_pipeline/pipelines/prepare
    - src/au_pipeline/preparation
    - src/au_pipeline/progress.py
    - src/au_pipeline/rendering
    - src/au_pipeline/scratch.py
    - src/au_pipeline/shape
    - src/au_pipeline/tables.py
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
      - preparation.raw_limit_gb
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
    - data/03_primary/demo/default/expression_crops.parquet
    - data/03_primary/demo/default/expression_labels.parquet
    - data/05_model_input/demo/default/expression_summary.json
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
    - data/08_reporting/demo/default/piap_df/breakdown.csv
    - data/06_models/demo/default/piap_df/folds
    - data/08_reporting/demo/default/piap_df/headline.json
    - data/08_reporting/demo/default/piap_df/metrics.json
    - data/06_models/demo/default/piap_df/model
    - data/08_reporting/demo/default/piap_df/predictions.parquet
    - data/07_model_output/demo/default/piap_df/probabilities.parquet
    - data/08_reporting/demo/default/piap_df/report.html
    - data/07_model_output/demo/default/piap_df/thresholds.json
  dpattnet:
    cmd: kedro run --pipeline=dpattnet --env=base --tags=learn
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
    - data/08_reporting/demo/default/dpattnet/breakdown.csv
    - data/06_models/demo/default/dpattnet/folds
    - data/08_reporting/demo/default/dpattnet/headline.json
    - data/08_reporting/demo/default/dpattnet/metrics.json
    - data/06_models/demo/default/dpattnet/model
    - data/08_reporting/demo/default/dpattnet/predictions.parquet
    - data/07_model_output/demo/default/dpattnet/probabilities.parquet
    - data/08_reporting/demo/default/dpattnet/report.html
    - data/07_model_output/demo/default/dpattnet/thresholds.json
  cjcrf:
    cmd: kedro run --pipeline=cjcrf --env=base --tags=learn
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
    - data/08_reporting/demo/default/cjcrf/breakdown.csv
    - data/06_models/demo/default/cjcrf/folds
    - data/08_reporting/demo/default/cjcrf/headline.json
    - data/08_reporting/demo/default/cjcrf/metrics.json
    - data/06_models/demo/default/cjcrf/model
    - data/08_reporting/demo/default/cjcrf/predictions.parquet
    - data/07_model_output/demo/default/cjcrf/probabilities.parquet
    - data/08_reporting/demo/default/cjcrf/report.html
    - data/07_model_output/demo/default/cjcrf/thresholds.json
  tgan_affc:
    cmd: kedro run --pipeline=tgan_affc --env=base --tags=learn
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
    - data/08_reporting/demo/default/tgan_affc/breakdown.csv
    - data/06_models/demo/default/tgan_affc/folds
    - data/08_reporting/demo/default/tgan_affc/headline.json
    - data/08_reporting/demo/default/tgan_affc/metrics.json
    - data/06_models/demo/default/tgan_affc/model
    - data/08_reporting/demo/default/tgan_affc/predictions.parquet
    - data/07_model_output/demo/default/tgan_affc/probabilities.parquet
    - data/08_reporting/demo/default/tgan_affc/report.html
  fusion:
    cmd: kedro run --pipeline=fusion --env=base --tags=learn
    deps:
    - src/au_pipeline/allocator.py
    - src/au_pipeline/assets.py
    - src/au_pipeline/bounds.py
    - src/au_pipeline/bundle
    - src/au_pipeline/cluster.py
    - src/au_pipeline/corpora
    - src/au_pipeline/crops
    - src/au_pipeline/ensembles/fusion
    - src/au_pipeline/errors.py
    - src/au_pipeline/evaluation
    - src/au_pipeline/faces
    - src/au_pipeline/facs.py
    - src/au_pipeline/files.py
    - src/au_pipeline/media
    - src/au_pipeline/methods/cjcrf
    - src/au_pipeline/parallel.py
    - src/au_pipeline/pipelines/cjcrf
    - src/au_pipeline/pipelines/fusion
    - src/au_pipeline/pipelines/run_names.py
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
    - data/06_models/demo/default/piap_df/folds
    - data/07_model_output/demo/default/piap_df/probabilities.parquet
    - data/08_reporting/demo/default/piap_df/metrics.json
    - data/06_models/demo/default/dpattnet/folds
    - data/07_model_output/demo/default/dpattnet/probabilities.parquet
    - data/08_reporting/demo/default/dpattnet/metrics.json
    - data/06_models/demo/default/cjcrf/folds
    - data/07_model_output/demo/default/cjcrf/probabilities.parquet
    - data/08_reporting/demo/default/cjcrf/metrics.json
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
    - conf/base/parameters_fusion.yml:
      - fusion
      - presets.demo.fusion
      - presets.paper.fusion
      - presets.smoke.fusion
    outs:
    - data/08_reporting/demo/default/fusion/breakdown.csv
    - data/06_models/demo/default/fusion/folds
    - data/08_reporting/demo/default/fusion/headline.json
    - data/08_reporting/demo/default/fusion/metrics.json
    - data/06_models/demo/default/fusion/model
    - data/08_reporting/demo/default/fusion/predictions.parquet
    - data/07_model_output/demo/default/fusion/probabilities.parquet
    - data/08_reporting/demo/default/fusion/report.html
    - data/07_model_output/demo/default/fusion/thresholds.json
  compare:
    cmd: kedro run --pipeline=compare --env=base --tags=compare
    deps:
    - src/au_pipeline/bounds.py
    - src/au_pipeline/bundle
    - src/au_pipeline/corpora
    - src/au_pipeline/crops
    - src/au_pipeline/errors.py
    - src/au_pipeline/evaluation
    - src/au_pipeline/facs.py
    - src/au_pipeline/files.py
    - src/au_pipeline/pipelines/compare
    - src/au_pipeline/pipelines/logged_model.py
    - src/au_pipeline/pipelines/methods.py
    - src/au_pipeline/pipelines/run_names.py
    - src/au_pipeline/pipelines/tracked_run.py
    - src/au_pipeline/pipelines/tracking_store.py
    - src/au_pipeline/preparation
    - src/au_pipeline/progress.py
    - src/au_pipeline/reporting
    - src/au_pipeline/shape
    - src/au_pipeline/tables.py
    - src/au_pipeline/training
    - src/au_pipeline/workspace
    - conf/base/catalog.yml
    - conf/base/globals.yml
    - data/06_models/demo/default/piap_df/model
    - data/08_reporting/demo/default/piap_df/predictions.parquet
    - data/08_reporting/demo/default/piap_df/metrics.json
    - data/06_models/demo/default/dpattnet/model
    - data/08_reporting/demo/default/dpattnet/predictions.parquet
    - data/08_reporting/demo/default/dpattnet/metrics.json
    - data/06_models/demo/default/cjcrf/model
    - data/08_reporting/demo/default/cjcrf/predictions.parquet
    - data/08_reporting/demo/default/cjcrf/metrics.json
    - data/06_models/demo/default/tgan_affc/model
    - data/08_reporting/demo/default/tgan_affc/predictions.parquet
    - data/08_reporting/demo/default/tgan_affc/metrics.json
    - data/06_models/demo/default/fusion/model
    - data/08_reporting/demo/default/fusion/predictions.parquet
    - data/08_reporting/demo/default/fusion/metrics.json
    params:
    - conf/base/parameters.yml:
      - preset
    outs:
    - data/08_reporting/demo/default/comparison.html
    - data/08_reporting/demo/default/comparison.md
    - data/08_reporting/demo/default/comparison.tex
metrics:
- data/08_reporting/demo/default/piap_df/headline.json
- data/08_reporting/demo/default/dpattnet/headline.json
- data/08_reporting/demo/default/cjcrf/headline.json
- data/08_reporting/demo/default/tgan_affc/headline.json
- data/08_reporting/demo/default/fusion/headline.json
plots:
- F1 of each AU, on rendered faces:
    template: bar_horizontal
    x: f1
    y:
      data/08_reporting/demo/default/piap_df/breakdown.csv: label
      data/08_reporting/demo/default/dpattnet/breakdown.csv: label
      data/08_reporting/demo/default/cjcrf/breakdown.csv: label
      data/08_reporting/demo/default/fusion/breakdown.csv: label
- Recall of each expression, on rendered faces:
    template: bar_horizontal
    x: recall
    y:
      data/08_reporting/demo/default/tgan_affc/breakdown.csv: label
