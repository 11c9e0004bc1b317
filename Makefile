# Every target sets up what it needs, in .venv. It takes Python 3.11+ and a C compiler.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet
CORE := setup.py $(shell find src -name '*.pxd' -o -name '*.pyx' -o -path '*/_*.py')

.PHONY: demo test lint build wheels clean

demo: build
	$(BIN)/python examples/demo.py

test: build $(VENV)/.test
	$(BIN)/python -m pytest

lint: build $(VENV)/.lint $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(abspath $(BIN)):$$PATH" cython-lint $(shell find src -name '*.pyx' -o -name '*.pxd')
	$(BIN)/mypy --strict
	$(BIN)/stubtest --allowlist .ci/stubtest-allowlist $(subst /,.,$(patsubst src/%.pyx,%,$(shell find src -name '*.pyx')))

# Compiles what has changed, beside its source.
build: $(VENV)/.installed
	@$(MAKE) --no-print-directory --silent build/.compiled

# The wheel is built from the sdist, so nothing else in this tree can get into it. LDSHARED drops any
# library path of this Python's own, and strips. The wheel links only libc, so it needs no patching.
wheels: $(VENV)/.wheels
	@test "$$(uname)" = Linux || { echo 'make wheels is for Linux; see docs/install.md'; exit 1; }
	rm -rf build/dist src/*.egg-info
	CPPFLAGS=-g0 LDSHARED='$(CC) -shared -s' $(BIN)/python -m build --quiet --outdir build/dist
	$(BIN)/auditwheel repair --patcher none --wheel-dir wheels build/dist/*.whl
	cp build/dist/*.tar.gz wheels/

clean:
	rm -rf build src/*.egg-info
	find src \( -name '*.c' -o -name '*.so' \) -delete

$(VENV)/.created:
	$(PYTHON) -m venv $(VENV)
	$(PIP) --upgrade 'pip>=25.1'
	touch $@

# An editable install compiles everything, so it counts as a build.
$(VENV)/.installed: pyproject.toml | $(VENV)/.created
	$(PIP) --group build
	$(PIP) --no-build-isolation --editable .
	mkdir -p build
	touch $@ build/.compiled

build/.compiled: $(CORE)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.wheels: $(VENV)/.%: pyproject.toml | $(VENV)/.created
	$(PIP) --group $*
	touch $@

-include .ci/rules.mk bench/rules.mk fuzz/rules.mk
