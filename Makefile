PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PROTOS := $(wildcard proto/enfilade/v1/*.proto)
RELEASED_PROTO := replays/released/interface/proto
GENERATED ?= proto

.PHONY: demo test lint bench profile proto

demo: $(VENV)/installed
	$(BIN)/enfilade demo

test: $(VENV)/installed-test
	$(BIN)/pytest -q -rs -n auto --dist worksteal

# Measures a built wheel, whose geometry is compiled unless ENFILADE_PLAIN is set.
bench: $(VENV)/installed-bench
	rm -rf $(VENV)/wheel
	$(BIN)/pip install -q --disable-pip-version-check --no-deps --target $(VENV)/wheel .
	PYTHONPATH=$(VENV)/wheel $(BIN)/pytest -q benchmarks -o pythonpath=. --benchmark-columns=median,iqr,rounds

profile: $(VENV)/installed
	$(BIN)/python benchmarks/profile_core.py

lint: $(VENV)/installed-test $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint proto
	$(BIN)/buf breaking proto --against $(RELEASED_PROTO)

proto: $(VENV)/installed-lint
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m grpc_tools.protoc -Iproto \
		--python_out=$(GENERATED) --grpc_python_out=$(GENERATED) \
		--mypy_out=quiet:$(GENERATED) --mypy_grpc_out=quiet:$(GENERATED) $(PROTOS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -c constraints.txt -e .
	touch $@

$(VENV)/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -c constraints.txt -e ".[$*]"
	touch $@
