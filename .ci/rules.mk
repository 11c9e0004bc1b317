# The core's tests on other platforms. See docs/install.md.
.PHONY: cross

cross: $(VENV)/.cross
	HOST_PYTHON=$(abspath $(BIN))/python .ci/cross $(PLATFORMS)

$(VENV)/.cross: pyproject.toml | $(VENV)/.created
	$(PIP) --group cross
	touch $@
