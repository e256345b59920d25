PYTHON ?= $(shell command -v python3.11 || command -v python3)
INSTALLED := .venv/.installed
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: run test install dvc-stages benchmark bench-features bench-train

run: $(INSTALLED)
	.venv/bin/kedro run --pipeline=piap_df

test: $(INSTALLED)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/pytest --numprocesses=2 --dist=loadgroup --no-loadscope-reorder

install: $(INSTALLED)

dvc-stages: $(INSTALLED)
	.venv/bin/python -m au_pipeline.pipelines.dvc_stages

bench-train: $(INSTALLED)
	.venv/bin/python benchmarks/training/speed.py

benchmark: $(INSTALLED)
	.venv/bin/python benchmarks/predict_speed.py --clip "$(CLIP)" --stills "$(STILLS)" --peer "$(PEER)"

bench-features: $(INSTALLED)
	.venv/bin/python benchmarks/feature_table.py --clip "$(CLIP)" --stills "$(STILLS)"

$(INSTALLED): pyproject.toml constraints.txt
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	@echo "Installing into .venv. The first time, this takes some minutes and about 7 GB."
	.venv/bin/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[lab,cluster,dev]"
	touch $@
