PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Development and CI use one release of PyTorch; users may have any in the range of pyproject.toml.
TORCH := torch==2.13.0

.PHONY: demo test lint dev

demo: $(VENV)/.reading
	$(BIN)/hierdoc highlight examples/sample-report.pdf

test: dev
	$(BIN)/pytest

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

dev: $(VENV)/.developing

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.reading: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.developing: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $(TORCH) --editable ".[train,dask,dev]"
	touch $@ $(VENV)/.reading
