PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install demo test lint bench

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/paperaudit audit data/sample/paper.pdf --code data/sample/code --out paperaudit-demo

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# mypy and import-linter cannot follow an editable install into the mapped folders, so they read a built copy.
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build
	$(BIN)/python -m pip install --quiet --no-deps --no-index --no-compile --no-build-isolation --target build/lint .
	cd build/lint && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache
	cd build/lint && ../../$(BIN)/lint-imports --no-cache --no-logo ../../pyproject.toml

# PAIRS is a folder of NAME/paper.* and NAME/code/.
bench: install
	$(BIN)/python benchmarks/check.py "$(PAIRS)"
	$(BIN)/python benchmarks/conference.py "$(PAIRS)"
	$(BIN)/python benchmarks/desk.py
