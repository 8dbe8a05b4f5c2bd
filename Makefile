VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
VENV ?= .venv
BIN := $(VENV)/bin
WORD ?= 사회형
COMPILED := setup.py pyproject.toml $(shell find gensim_hanja -name '*.pyx' -o -name '*.px[di]' -o -name '*.h')

.PHONY: demo test docs sanitize platforms

demo: $(VENV)/demo-ready
	$(BIN)/python examples/train_and_query.py --word $(WORD) $(CORPUS)

test: $(VENV)/test-ready docs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q

docs: $(VENV)/test-ready
	$(BIN)/zensical build --strict --clean

# The fuzz tests, on a copy of the package built with bounds checks and AddressSanitizer.
sanitize: $(VENV)/test-ready
	GENSIM_HANJA_CHECKED=1 $(BIN)/python setup.py -q build --build-base build/asan --build-lib build/asan/lib
	cd build/asan/lib && FUZZ_ROUNDS=$${FUZZ_ROUNDS:-500} ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc \
		LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		$(abspath $(BIN))/python -m pytest -q $(abspath $(wildcard tests/*/test_fuzz.py))

# The loop's tests on Arm and on Windows, under emulators. CI does not run this.
platforms: $(VENV)/test-ready
	$(BIN)/python setup.py -q build_ext --inplace
	$(BIN)/python tools/platforms.py

$(VENV)/gensim-ready: .python-version
	@$(PYTHON) -c '' 2>/dev/null || { \
		echo "$(PYTHON) is missing. Get it with 'uv python install $(VERSION)', 'pyenv install $(VERSION)'"; \
		echo "or from python.org, or name another Python: make PYTHON=python3.13"; exit 1; }
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/python tools/install_gensim.py
	touch $@

$(VENV)/demo-ready: $(COMPILED) $(VENV)/gensim-ready
	$(BIN)/pip install -q -e ".[konlpy]"
	touch $@

$(VENV)/test-ready: $(COMPILED) tests/constraints.txt $(VENV)/gensim-ready
	$(BIN)/pip install -q -e ".[test]" -c tests/constraints.txt
	touch $@
