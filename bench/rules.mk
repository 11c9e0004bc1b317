# The benchmark has its own environment, on a CPython with PGO, with the package installed as a user's is.
# See docs/performance.md.
BENCH_PYTHON ?= $(shell $(PYTHON) bench/machine.py)
BENCH_HOME := build/bench
BENCH_BIN := $(BENCH_HOME)/venv/bin
PACKAGE := setup.py $(shell find src/hashee_codec -type f ! -name '*.c' ! -name '*.so' ! -name '*.pyc')

.PHONY: bench bench-sends bench-publish

bench: $(BENCH_HOME)/.installed
	$(BENCH_BIN)/python -m pytest bench $(BENCH)

bench-sends: $(BENCH_HOME)/.installed
	$(BENCH_BIN)/python -m pytest bench/test_sends.py $(BENCH)

bench-publish:
	$(PYTHON) bench/publish.py

$(BENCH_HOME)/.created: pyproject.toml
	$(BENCH_PYTHON) -m venv --clear $(BENCH_HOME)/venv
	$(BENCH_BIN)/python -m pip install --quiet --upgrade 'pip>=25.1'
	$(BENCH_BIN)/python -m pip install --quiet --group bench
	touch $@

# From a clean copy, so that nothing compiled by another Python, or with other flags, is timed.
$(BENCH_HOME)/.installed: $(BENCH_HOME)/.created $(PACKAGE)
	rm -rf $(BENCH_HOME)/copy
	mkdir $(BENCH_HOME)/copy
	@tar -cf - pyproject.toml README.md LICENSE MANIFEST.in $(PACKAGE) | tar -xf - -C $(BENCH_HOME)/copy
	$(BENCH_BIN)/python -m pip install --quiet $(BENCH_HOME)/copy
	touch $@
