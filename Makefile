PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
# Extra arguments for pytest, such as ARGS='-k lab'.
ARGS ?=
# For `make image`. podman and buildah take the same arguments.
BUILDER ?= docker
IMAGE ?= gputriage
VERSION := $(shell sed -n 's/^__version__ = "\(.*\)"/\1/p' operator/gputriage/__init__.py)

.PHONY: help demo demo-up test test-kind test-image bench lint generate manual picture image check-tag dist lock tools clean

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' Makefile | expand -t 12

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed; set PYTHON")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	@touch $@

tools: $(INSTALLED) ## Fetch the programs that the tests run, into .tools
	$(BIN)/python -m hack.tools

demo: $(INSTALLED) ## Run the operator against a real API server and the simulators
	@$(BIN)/python -m hack.demo

demo-up: $(INSTALLED) ## The same, and stay up for your own YAML
	@$(BIN)/python -m hack.demo --stay

lint: $(INSTALLED) ## Check style, types and import contracts
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests start hundreds of processes. Each Python would otherwise compile the package, and each
# Go program would spend a fifth of its time on collecting garbage and on waking idle threads.
THRIFTY := PYTHONDONTWRITEBYTECODE= GOGC=800 GOMEMLIMIT=1GiB GOMAXPROCS=1

test: lint tools ## Lint, then run every test
	$(THRIFTY) $(BIN)/pytest -n 4 --dist worksteal $(ARGS)

test-kind: tools ## Run the end-to-end tests on a kind cluster
	GPUTRIAGE_TEST_CLUSTER=kind $(BIN)/pytest tests/e2e -m 'not loopback' $(ARGS)

test-image: tools image ## Install the chart with the image on a kind cluster, and ask about a job
	$(BIN)/python -m hack.smoke $(IMAGE):$(VERSION)

bench: tools ## Measure speed and memory, in about 50 minutes. ARGS names single benchmarks
	$(BIN)/python -m benchmarks $(ARGS)

generate: tools ## Rewrite the generated files
	$(BIN)/python -m hack.generate

manual: tools ## Rewrite the output that the manual shows, from real runs. ARGS names single pages
	$(BIN)/python -m hack.manual $(ARGS)

picture: tools ## Retake the README's picture. It needs Chromium
	$(BIN)/python -m hack.page_picture

image: ## Build the image, as IMAGE:VERSION
	$(BUILDER) build --tag $(IMAGE):$(VERSION) .

check-tag: $(INSTALLED) ## Check that TAG names the version of the package and the chart
	$(BIN)/python -m hack.release check "$$TAG"

dist: tools ## Build the wheel, the source archive and a chart that runs IMAGE, into dist
	rm -rf dist
	$(BIN)/python -m build --outdir dist
	$(BIN)/python -m hack.release chart $(IMAGE) dist

lock: ## Pin the newest dependencies in constraints.txt
	$(PYTHON) -m venv --clear .tools/lock
	.tools/lock/bin/pip install --quiet -e '.[dev]'
	.tools/lock/bin/pip freeze --exclude-editable > constraints.txt

clean: ## Remove the virtual environment and the fetched programs
	rm -rf $(VENV) .tools .demo build dist
