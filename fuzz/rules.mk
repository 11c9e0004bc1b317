# Instrumented builds. Each is made in a copy under build/, so the ordinary build is untouched.
# They need Linux; `fuzz` also needs clang. See docs/testing.md.
FUZZ_SECONDS ?= 600
FUZZ_JOBS ?= 2
FUZZ_TARGETS ?=
TESTS ?= tests
# These build the package afresh, run other programs, or measure time and memory.
INSTRUMENTED_TESTS = $(TESTS) $(addprefix --ignore=tests/,agent packaging playground store hardening/measured)

# Python's own assertions are on, and Cython's free lists are off because they would hide a use after free.
CHECKED := -O1 -g -w -fno-omit-frame-pointer -fno-wrapv -UNDEBUG -DCYTHON_USE_FREELISTS=0 \
	-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
# clang's check of pointers reports the harmless NULL + 0 in Cython's parsing of an empty argument list.
FUZZED := $(CHECKED) -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow
# CPython frees little at exit, so leaks are left to tests/hardening/measured/test_leaks.py.
SANITIZED := PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:malloc_context_size=4 \
	UBSAN_OPTIONS=print_stacktrace=1

# $(call build_copy,FOLDER,VARIABLES). tar keeps the times of files, so only what has changed is compiled.
define build_copy
	mkdir -p build/$(1)
	tar -cf - --exclude='*.c' --exclude='*.so' --exclude=__pycache__ --exclude='*.egg-info' \
		setup.py pyproject.toml README.md LICENSE src | tar -xf - -C build/$(1)
	cd build/$(1) && $(2) $(abspath $(BIN))/python setup.py --quiet build_ext --inplace
endef

.PHONY: fuzz sanitize portable coverage

fuzz: $(VENV)/.installed $(VENV)/.test $(VENV)/.atheris
	$(call build_copy,fuzz,CC=clang LDSHARED='clang -shared' CFLAGS='$(FUZZED)')
	$(SANITIZED) PYTHONPATH=$(CURDIR)/build/fuzz/src $(BIN)/python -m fuzz.run \
		--seconds $(FUZZ_SECONDS) --jobs $(FUZZ_JOBS) $(FUZZ_TARGETS)

sanitize: $(VENV)/.installed $(VENV)/.test
	$(call build_copy,sanitize,CC=gcc CFLAGS='$(CHECKED)')
	$(SANITIZED) PYTHONPATH=$(CURDIR)/build/sanitize/src \
		LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
		$(BIN)/python -m pytest --capture=sys $(INSTRUMENTED_TESTS)

# The writer as it is built for a processor whose vector instructions it does not know.
portable: $(VENV)/.installed $(VENV)/.test
	$(call build_copy,portable,CFLAGS='-O1 -g0 -DHASHEE_PORTABLE')
	EXPECTED_VECTORS=portable PYTHONPATH=$(CURDIR)/build/portable/src $(BIN)/python -m pytest --quiet \
		tests/json tests/artifacts tests/codec

# The test that is left out caps the size of files, which would cut gcov's own short.
coverage: $(VENV)/.installed $(VENV)/.test
	$(call build_copy,coverage,CC=gcc CFLAGS='-O0 --coverage')
	find build/coverage -name '*.gcda' -delete
	PYTHONPATH=$(CURDIR)/build/coverage/src $(BIN)/python -m pytest --quiet $(INSTRUMENTED_TESTS) \
		-k 'not test_a_partly_written_result'; \
		status=$$?; $(BIN)/python -m fuzz.line_coverage build/coverage && exit $$status

$(VENV)/.atheris: | $(VENV)/.created
	$(PIP) atheris
	touch $@
