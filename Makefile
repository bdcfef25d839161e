PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed

.PHONY: install demo test test-slow lint format typecheck bench pages fuzz wheel-test clean

install: $(READY)

$(READY): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev,all]"
	$(BIN)/python -m compileall -q app checker grammar solver
	touch $@

# `check` exits with 1 when it finds something, which is the point of the demo.
demo: $(READY)
	$(BIN)/rulelawyer check hentai-battle || test $$? -eq 1
	$(BIN)/rulelawyer edges hentai-battle --between regenerate transform
	$(BIN)/rulelawyer ask hero-realms "can I attack Bob if he has a guard?"

test: $(READY)
	$(BIN)/python -m pytest -q -n auto --timeout 240

test-slow: $(READY)
	$(BIN)/python -m pytest -q -n auto -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports

format: $(READY)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# mypy takes a package's name from its folder, and a clone may be called anything.
typecheck: $(READY)
	link=$$(mktemp -d) && trap 'rm -r "$$link"' EXIT && ln -s "$(CURDIR)" "$$link/rulelawyer" && \
	MYPYPATH="$$link" $(BIN)/mypy $(foreach room,app checker grammar solver,-p rulelawyer.$(room))

bench: $(READY)
	$(BIN)/python bench/run.py

pages: $(READY)
	for game in hero-realms tibus hentai-battle hercules-xena urealms; do \
		$(BIN)/rulelawyer check $$game --assumptions --format markdown >docs/games/$$game.md || test $$? -eq 1; \
	done

fuzz: $(READY)
	$(BIN)/python tests/fuzz.py

wheel-test: $(READY)
	PYTHON="$(abspath $(BIN))/python" .ci/wheel

clean:
	rm -rf build dist .mypy_cache .import_linter_cache .ruff_cache .pytest_cache .hypothesis
