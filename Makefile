# Every target does its own set-up, and needs only Python 3.11+.

# Extras of pyproject.toml that go into .venv, and Debian packages that the outside engines and the browser tests need.
EXTRAS = diplomacy sc2
TEST_EXTRAS = parquet ray wandb gamedev mcp
SYSTEM_PACKAGES = freeciv-server libgl1 libglib2.0-0 libxcb1 chromium bubblewrap

BIN = .venv/bin
PYTHON ?= $(if $(realpath $(BIN)/python),$(BIN)/python,python3)
SETUP = $(PYTHON) utils/setup_venv.py $(addprefix --extra ,$(EXTRAS))
UV = PATH="$$PATH:$$PWD/.tools/bin" uv
PIP_INSTALL = bin/pip install --quiet --no-compile
# The timed scripts go first, while the machine is quiet. The others are seeded, and use every core.
TIMED = $(sort $(wildcard benchmarks/*_speed.py benchmarks/*/*_speed.py) $(addprefix benchmarks/,startup.py call_overhead.py big_run.py engines/civ_long_game.py))
BENCHMARKS = $(TIMED) $(filter-out $(TIMED) %_fit.py %/scenes.py %/planted.py,$(sort $(wildcard benchmarks/*.py benchmarks/*/*.py)))

.PHONY: help setup demo test lint docs bench test-model test-install test-diambra setup-diambra train-trl test-verifiers local-model setup-test setup-model setup-docs engines system-packages

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-16s %s\n", $$1, $$2}' Makefile

setup: ## Install the project into .venv, at the versions in uv.lock
	@$(SETUP)

demo: SYSTEM_PACKAGES := $(filter-out chromium bubblewrap,$(SYSTEM_PACKAGES))
demo: setup engines ## Play, score and report every game, with no key; MODELS="openai:gpt-6-luna ..." adds models
	$(BIN)/octathlon demo $(if $(strip $(MODELS)),--models $(MODELS))

# Many tests start a process, which would compile the source afresh if the shell forbade writing bytecode.
test: setup-test engines ## Run the tests on all cores
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --dist worksteal

lint: setup-test setup-model setup-docs ## Check style, types, import order, the API page and the lock
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m utils.api_page --check
	@$(UV) lock --check

docs: setup-docs ## Build the manual into a searchable site, in site/; a broken link fails
	$(BIN)/python -m utils.api_page
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env docs site

# uv lays the peers in a script's inline metadata over .venv for one run, and leaves .venv as it was.
bench: setup-test engines ## Regenerate the figures in the docs; BENCHMARKS=benchmarks/NAME.py picks one script
	@failed=; for script in $(BENCHMARKS); do \
		echo "== $$script"; start=$$(date +%s); \
		peers=; if grep -q '^# /// script' $$script; then peers="--with-requirements $$script"; fi; \
		$(UV) run --quiet --no-sync --no-python-downloads --compile-bytecode $$peers python $$script || failed="$$failed $$script"; \
		echo "== $$script took $$(($$(date +%s) - start)) s"; \
	done; if [ -n "$$failed" ]; then echo "Failed, or missed a target:$$failed"; exit 1; fi

test-model: setup-model ## Play a match with a real local model (docs/local-model.md)
	$(BIN)/pytest -m model -rs tests/model

test-install: setup-test engines ## Install from a wheel and from git, and run the demo outside the checkout
	$(BIN)/pytest -m install tests/install

local-model: setup-model ## Serve that model until Ctrl-C; PORT=N moves it from 8080
	$(BIN)/python -m utils.local_model $(if $(PORT),--port $(PORT))

setup-test:
	@$(SETUP) $(addprefix --extra ,$(TEST_EXTRAS)) --group datasets

setup-model:
	@$(SETUP) --group local-model

setup-docs:
	@$(SETUP) --group docs

# diambra-arena needs an old protobuf, so it never enters .venv.
test-diambra: setup-diambra ## Test the DIAMBRA adapter against that package's engine mock
	.venv-diambra/bin/python -c "import diambra.arena"
	.venv-diambra/bin/pytest -rs tests/streetfight3/test_diambra_client.py

setup-diambra: ## Install the project with diambra-arena into .venv-diambra
	@$(PYTHON) utils/setup_venv.py .venv-diambra --extra diambra

# Each trainer has an environment of its own, so that torch never enters .venv.
train-trl: .venv-trl/installed ## Train a tiny model by TRL's GRPO on the CPU (docs/training.md); ARGS="--steps 50" changes the run
	.venv-trl/bin/python examples/train_grpo.py $(ARGS)

test-verifiers: .venv-verifiers/installed ## Test the adapter for verifiers against that package
	.venv-verifiers/bin/pytest -rs tests/training/test_verifiers.py

.venv-trl/installed:
	$(PYTHON) -m venv .venv-trl
	.venv-trl/$(PIP_INSTALL) torch==2.13.0 transformers==5.27.1 trl==1.21.0 -e .
	@touch $@

# verifiers needs an older openai than the project does, so it goes in second and replaces that.
.venv-verifiers/installed:
	$(PYTHON) -m venv .venv-verifiers
	.venv-verifiers/$(PIP_INSTALL) pytest -e .
	.venv-verifiers/$(PIP_INSTALL) --no-warn-conflicts -e examples/octathlon_verifiers
	@touch $@

engines:
	@$(PYTHON) utils/system_packages.py --optional freeciv-server

system-packages: ## Install the outside engines with apt, or fail
	@$(PYTHON) utils/system_packages.py $(SYSTEM_PACKAGES)
