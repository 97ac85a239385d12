PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint chromium

demo: $(VENV)/with-demo
	$(BIN)/lexicon demo

test: $(VENV)/with-dev chromium
	$(BIN)/pytest -q -n 2

lint: $(VENV)/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The page is tested in a real browser. Outside Debian and Ubuntu, install one and set CHROMIUM to its path.
chromium:
	@test -n "$$CHROMIUM" || command -v chromium >/dev/null || { \
	    sudo=$$(test "$$(id -u)" = 0 || echo sudo); \
	    $$sudo apt-get update -qq && $$sudo apt-get install -qq -y --no-install-recommends chromium >/dev/null; }

$(VENV)/with-%: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e '.[$*]'
	touch $@
