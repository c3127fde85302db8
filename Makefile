PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-services lint lowest bench

demo: .venv/app
	$(BIN)/poolhouse demo $(if $(PORT),--port $(PORT))

test: .venv/dev
	$(BIN)/pytest --numprocesses 3 --dist worksteal $(ARGS)

# Against a real OpenSearch, in which it makes an index and removes it, and a real llama-server.
test-services: .venv/dev
	$(BIN)/pytest tests/services $(ARGS)

# Run as a module, mypy finds this tests package before the one that a benchmark peer installs.
lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/python -m mypy
	$(BIN)/lint-imports

# Starts the demo on the lowest versions that pyproject.toml allows and that have wheels.
lowest: .venv/dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	UV_SYSTEM_CERTS=1 $(BIN)/uv pip install --quiet --python .venv/lowest --only-binary :all: \
		--resolution lowest-direct --requirements pyproject.toml --extra postgres
	.venv/lowest/bin/python .ci/check_demo.py

bench: .venv/bench
	$(BIN)/python -m benchmarks.$(or $(NAME),campaign)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Poolhouse needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev .venv/bench: .venv/%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev,$*]'
	touch $@ .venv/app
