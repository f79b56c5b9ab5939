DATASET ?= sample
# The sample only shows that all works, so it goes without an ensemble.
ARGS ?= $(if $(filter sample,$(DATASET)),--set members=1)

SUPPORTED := import sys, ensurepip; sys.exit(sys.version_info[:2] not in ((3, 11), (3, 12)))
CANDIDATES := python3.11 python3.12 python3 python $(wildcard $(HOME)/.pyenv/versions/3.1[12]*/bin/python)
PYTHON ?= $(shell for p in $(CANDIDATES); do $$p -c '$(SUPPORTED)' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin

ifneq ($(wildcard ../shared/data),)
export HMS_DATA_DIR ?= $(abspath ../shared/data)
endif

.PHONY: run test install

run: install
	$(BIN)/python -m experiments.run --dataset "$(DATASET)" $(ARGS)

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

install: .venv/installed

.venv/installed: requirements.txt setup.cfg
	@"$(PYTHON)" -c '$(SUPPORTED)' 2>/dev/null || { \
	  echo "error: training needs Python 3.11 or 3.12 with its venv module, as DGL has no build for 3.13." \
	       "Install one, or name it: make PYTHON=/path/to/python3.11" >&2; exit 1; }
	"$(PYTHON)" -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
