PYTHON ?= python3
# --all-groups adds what the benchmarks and their referee need, including a package that needs a C compiler.
GROUPS ?=
OLDEST_PYTHON ?= 3.11
NEWEST_PYTHON ?= 3.15
BIN := .venv/bin
# Many tests wait for servers, so there is one process more than two cores would suggest.
PYTEST := bin/pytest -q -n 3 --dist loadgroup $(ARGS)
SYNC := $(BIN)/uv sync --quiet --locked --inexact --python $(BIN)/python

# With more processes than cores, the threads of NumPy's linear algebra spend their time waiting for each other.
test test-all test-quick test-oldest test-newest: export OPENBLAS_NUM_THREADS = 1

.PHONY: demo serve setup test test-all test-quick test-bounds test-oldest test-newest test-image lint bench chaos runtime

demo: runtime  ## Take the example shop through a service of its own
	$(BIN)/python examples/demo.py

serve: runtime  ## Start the embedded service on port 8000
	$(BIN)/ruleveil serve

setup: $(BIN)/uv  ## Install the product and the tools to test it
	$(SYNC) $(GROUPS)

test: setup
	.venv/$(PYTEST) -m "not exhaustive"

test-all: setup
	.venv/$(PYTEST)

test-quick: setup  ## The library and the local commands, with no server
	$(BIN)/pytest -q -n 2 -m "not slow" tests/library tests/cli/test_commands.py

test-bounds: test-oldest test-newest

test-oldest: $(BIN)/uv  ## The suite, with the lowest version of each dependency that pyproject.toml allows
	$(BIN)/uv venv --quiet --clear --python $(OLDEST_PYTHON) .venv/oldest
	$(BIN)/uv pip compile --quiet --resolution lowest-direct --all-extras pyproject.toml -o .venv/oldest/pins.txt
	$(BIN)/uv pip install --quiet --python .venv/oldest -c .venv/oldest/pins.txt -e . --group dev
	.venv/oldest/$(PYTEST)

test-newest: $(BIN)/uv  ## The suite, with the newest Python and the newest dependencies
	$(BIN)/uv venv --quiet --clear --python $(NEWEST_PYTHON) .venv/newest
	$(BIN)/uv pip install --quiet --python .venv/newest -e . --group dev
	.venv/newest/$(PYTEST)

test-image: setup  ## Build the container image, make a release with it, and validate the compose file
	$(BIN)/pytest -v tests/image/check_image.py $(ARGS)

lint: setup node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund --ignore-scripts

bench: $(BIN)/uv  ## Print the tables of docs/, with SLOW=1 all of them; needs the datasets in ../shared
	$(SYNC) --all-groups
	$(BIN)/python -m benchmarks $(if $(SLOW),--slow)

chaos: setup  ## Run 1,000 jobs while processes, servers, S3 and the disk fail
	$(BIN)/python -m tests.chaos $(ARGS)

runtime: $(BIN)/uv
	$(SYNC) --no-dev

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
