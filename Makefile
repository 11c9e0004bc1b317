# Every target sets up what it needs, in .venv. It takes Python 3.11+ and a C compiler.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet

.PHONY: demo test lint bench build clean

demo: build
	$(BIN)/python examples/demo.py

test: build $(VENV)/.test
	$(BIN)/python -m pytest

lint: $(VENV)/.installed $(VENV)/.lint $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

bench: build $(VENV)/.bench
	$(BIN)/python -m pytest bench $(BENCH)

# Compiles what has changed, beside its source.
build: $(VENV)/.installed
	$(BIN)/python setup.py --quiet build_ext --inplace

clean:
	rm -rf build src/*.egg-info
	find src \( -name '*.c' -o -name '*.so' \) -delete

$(VENV)/.created:
	$(PYTHON) -m venv $(VENV)
	$(PIP) --upgrade 'pip>=25.1'
	touch $@

$(VENV)/.installed: pyproject.toml | $(VENV)/.created
	$(PIP) --group build
	$(PIP) --no-build-isolation --editable .
	touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.bench: $(VENV)/.%: pyproject.toml | $(VENV)/.created
	$(PIP) --group $*
	touch $@
