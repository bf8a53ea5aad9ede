PYTHON ?= python3
# --all-groups adds what the benchmarks and their referee need, including a package that needs a C compiler.
GROUPS ?=
BIN := .venv/bin
SYNC := $(BIN)/uv sync --quiet --locked --inexact --python $(BIN)/python

.PHONY: demo serve setup test test-quick lint bench chaos runtime

demo: runtime  ## Take the example shop through a service of its own
	$(BIN)/python examples/demo.py

serve: runtime  ## Start the embedded service on port 8000
	$(BIN)/ruleveil serve

setup: $(BIN)/uv  ## Install the product and the tools to test it
	$(SYNC) $(GROUPS)

test: setup
	$(BIN)/pytest -q -n 2 --dist loadgroup

test-quick: setup  ## The library and the local commands, with no server
	$(BIN)/pytest -q -n 2 -m "not slow" tests/library tests/cli/test_commands.py

lint: setup node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund --ignore-scripts

bench: $(BIN)/uv  ## Print the tables of docs/; needs the datasets in ../shared
	$(SYNC) --all-groups
	$(BIN)/python -m benchmarks.links
	$(BIN)/python -m benchmarks.traces
	$(BIN)/python -m benchmarks.hiding
	$(BIN)/python -m benchmarks.published
	$(BIN)/python -m benchmarks.mining
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.recipients
	$(BIN)/python -m benchmarks.sharing

chaos: setup  ## Run 200 jobs while processes and servers are killed
	$(BIN)/python -m tests.chaos

runtime: $(BIN)/uv
	$(SYNC) --no-dev

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
