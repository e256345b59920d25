# Generated from the Kedro graph by `make dvc-stages`. Do not edit.
stages:
  open_model_examples:
    wdir: ../..
    cmd: kedro run --pipeline=open_model --env=open_model --tags=prepare
    deps:
    - src/au_pipeline
    - conf/base/catalog.yml
    - conf/base/catalog_cjcrf.yml
    - conf/base/catalog_dpattnet.yml
    - conf/base/catalog_open_model.yml
    - conf/base/catalog_tgan_affc.yml
    - conf/base/globals.yml
    - conf/open_model/globals.yml
    - data/01_raw/photographs
    - labels/training.csv
    - labels/checking.csv
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
      - preparation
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
    - src/au_pipeline
    - conf/base/catalog.yml
    - conf/base/catalog_cjcrf.yml
    - conf/base/catalog_dpattnet.yml
    - conf/base/catalog_open_model.yml
    - conf/base/catalog_tgan_affc.yml
    - conf/base/globals.yml
    - conf/open_model/globals.yml
    - data/05_model_input/open_model/default/open_examples.parquet
    params:
    - conf/base/parameters.yml:
      - preset
      - seed
      - trainer
    - conf/base/parameters_open_model.yml:
      - open_model
    outs:
    - data/06_models/open_model/default/open_model/candidate
  open_model_check:
    wdir: ../..
    cmd: kedro run --pipeline=open_model --env=open_model --tags=check
    deps:
    - src/au_pipeline
    - conf/base/catalog.yml
    - conf/base/catalog_cjcrf.yml
    - conf/base/catalog_dpattnet.yml
    - conf/base/catalog_open_model.yml
    - conf/base/catalog_tgan_affc.yml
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
      - preparation
    - conf/base/parameters_open_model.yml:
      - open_model
    outs:
    - data/08_reporting/open_model/default/open_model/evidence.json
    - data/06_models/open_model/default/open_model/model
