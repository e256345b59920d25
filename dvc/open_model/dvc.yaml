# Generated from the Kedro graph by `make dvc-stages`. Do not edit.
stages:
  open_model_examples:
    wdir: ../..
    cmd: kedro run --pipeline=open_model --env=open_model --tags=prepare
    deps:
    - src/au_pipeline/allocator.py
    - src/au_pipeline/assets.py
    - src/au_pipeline/bounds.py
    - src/au_pipeline/bundle
    - src/au_pipeline/cluster.py
    - src/au_pipeline/corpora
    - src/au_pipeline/crops
    - src/au_pipeline/ensembles/open_model
    - src/au_pipeline/errors.py
    - src/au_pipeline/evaluation
    - src/au_pipeline/faces
    - src/au_pipeline/facs.py
    - src/au_pipeline/files.py
    - src/au_pipeline/garbage.py
    - src/au_pipeline/media
    - src/au_pipeline/parallel.py
    - src/au_pipeline/pipelines/open_model
    - src/au_pipeline/preparation
    - src/au_pipeline/progress.py
    - src/au_pipeline/rendering
    - src/au_pipeline/scratch.py
    - src/au_pipeline/shape
    - src/au_pipeline/tables.py
    - src/au_pipeline/threads.py
    - src/au_pipeline/training
    - conf/base/catalog.yml
    - conf/base/catalog_open_model.yml
    - conf/base/globals.yml
    - conf/open_model/globals.yml
    - data/01_raw/photographs
    - labels/training.csv
    - labels/checking.csv
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
      - preparation.raw_limit_gb
    - conf/base/parameters_open_model.yml:
      - open_model
    outs:
    - data/05_model_input/open_model/default/open_examples.parquet
    - data/02_intermediate/open_model:
        persist: true
        cache: false
  open_model:
    wdir: ../..
    cmd: kedro run --pipeline=open_model --env=open_model --tags=learn
    deps:
    - src/au_pipeline/allocator.py
    - src/au_pipeline/assets.py
    - src/au_pipeline/bounds.py
    - src/au_pipeline/bundle
    - src/au_pipeline/cluster.py
    - src/au_pipeline/corpora
    - src/au_pipeline/crops
    - src/au_pipeline/ensembles/open_model
    - src/au_pipeline/errors.py
    - src/au_pipeline/evaluation
    - src/au_pipeline/faces
    - src/au_pipeline/facs.py
    - src/au_pipeline/files.py
    - src/au_pipeline/garbage.py
    - src/au_pipeline/media
    - src/au_pipeline/parallel.py
    - src/au_pipeline/pipelines/open_model
    - src/au_pipeline/preparation
    - src/au_pipeline/progress.py
    - src/au_pipeline/rendering
    - src/au_pipeline/scratch.py
    - src/au_pipeline/shape
    - src/au_pipeline/tables.py
    - src/au_pipeline/threads.py
    - src/au_pipeline/training
    - conf/base/catalog.yml
    - conf/base/catalog_open_model.yml
    - conf/base/globals.yml
    - conf/open_model/globals.yml
    - data/05_model_input/open_model/default/open_examples.parquet
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
      - trainer
      - presets.demo.trainer
      - presets.paper.trainer
      - presets.smoke.trainer
    - conf/base/parameters_open_model.yml:
      - open_model
    outs:
    - data/06_models/open_model/default/open_model/candidate
  open_model_check:
    wdir: ../..
    cmd: kedro run --pipeline=open_model --env=open_model --tags=check
    deps:
    - src/au_pipeline/allocator.py
    - src/au_pipeline/assets.py
    - src/au_pipeline/bounds.py
    - src/au_pipeline/bundle
    - src/au_pipeline/cluster.py
    - src/au_pipeline/corpora
    - src/au_pipeline/crops
    - src/au_pipeline/ensembles/open_model
    - src/au_pipeline/errors.py
    - src/au_pipeline/evaluation
    - src/au_pipeline/faces
    - src/au_pipeline/facs.py
    - src/au_pipeline/files.py
    - src/au_pipeline/inference
    - src/au_pipeline/media
    - src/au_pipeline/parallel.py
    - src/au_pipeline/pipelines/open_model
    - src/au_pipeline/preparation
    - src/au_pipeline/progress.py
    - src/au_pipeline/rendering
    - src/au_pipeline/scratch.py
    - src/au_pipeline/shape
    - src/au_pipeline/threads.py
    - src/au_pipeline/training
    - conf/base/catalog.yml
    - conf/base/catalog_open_model.yml
    - conf/base/globals.yml
    - conf/open_model/globals.yml
    - data/06_models/open_model/default/open_model/candidate
    - data/05_model_input/open_model/default/open_examples.parquet
    - data/01_raw/photographs
    - labels/training.csv
    - labels/checking.csv
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
      - preparation.raw_limit_gb
    - conf/base/parameters_open_model.yml:
      - open_model
    outs:
    - data/08_reporting/open_model/default/open_model/evidence.json
    - data/06_models/open_model/default/open_model/model
