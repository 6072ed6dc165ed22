PYTHON ?= python3
BIN := .venv/bin
# The tests start the command hundreds of times, which is slow without cached bytecode.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n 2 --dist loadfile

.PHONY: serve test test-all lint docs vendor bench install

# Options go in ARGS, as in: make serve ARGS="--port 9000"
serve: install
	@exec $(BIN)/cardhall serve $(ARGS)

test: .venv/dev-installed
	$(PYTEST) -m "not slow" $(ARGS)

test-all: .venv/dev-installed
	$(PYTEST) $(ARGS)

lint: .venv/dev-installed node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome check --error-on-warnings

docs: .venv/dev-installed
	$(BIN)/python -m tools.settings_page

# api/static/vendor is committed, so only this target and lint need Node.
vendor: node_modules/.package-lock.json
	node frontend/build.js

node_modules/.package-lock.json: package.json package-lock.json
	@command -v npm >/dev/null || { echo "This needs Node.js 18 or later. Install the system package npm."; exit 1; }
	npm ci

# Rewrites the figures in docs/reference/performance.md. ARGS may name some of its sections.
bench: .venv/dev-installed
	$(BIN)/python -m bench $(ARGS)

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e .
	@touch $@

.venv/dev-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	@touch $@ .venv/installed

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	  echo "Cardhall needs Python 3.11 or later. Install the system package python3, or name one: make PYTHON=python3.12"; exit 1; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { \
	  echo "This Python cannot make environments. Install the system package python3-venv."; exit 1; }
	@[ "$$(uname)" != Linux ] || $(PYTHON) -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null || { \
	  echo "The sandbox needs the system package libseccomp2 (Debian, Ubuntu) or libseccomp (Fedora, Arch)."; exit 1; }
	@echo "Installing into .venv; this happens once."
	$(PYTHON) -m venv .venv
