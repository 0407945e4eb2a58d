PYTHON ?= python3
BIN := .venv/bin
# Without cached bytecode, every process of a test or a benchmark would compile the package anew.
unexport PYTHONDONTWRITEBYTECODE
# The libraries' threads would spin while other tests want the cores.
PYTEST := POLARS_MAX_THREADS=1 OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest

.PHONY: run test quick lint bench requirements

run: .venv/app-installed
	$(BIN)/rocauc serve $(ARGS)

test: .venv/test-installed
	$(PYTEST) --numprocesses 3 --dist worksteal $(ARGS)

quick: .venv/test-installed
	$(PYTEST) --numprocesses 2 --quiet -m "not slow" --ignore tests/browser $(ARGS)

lint: .venv/test-installed .venv/lint-installed .venv/bench-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench-installed
	$(BIN)/python -m benchmarks $(ARGS)

requirements: .venv/lint-installed
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make requirements" --output-file requirements.txt $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app-installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --constraint requirements.txt --editable .
	touch $@

.venv/%-installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --constraint requirements.txt --editable ".[$*]"
	touch $@
