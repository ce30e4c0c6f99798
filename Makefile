PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint benchmark pictures pins

run: .venv/requirements.done  ## Analyse the example, and say where its report is
	@$(BIN)/wordtide run config/config.yaml

test: .venv/requirements-dev.done
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: .venv/requirements-dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow

benchmark: .venv/requirements-dev.done  ## make benchmark UNGDC=path/to/ungdc RELEASE=path/to/0.2.0 [ROWS="posts trends"]
	$(BIN)/python benchmarks/targets.py --ungdc "$(UNGDC)" --release "$(RELEASE)" $(ROWS)

pictures: run .venv/requirements-dev.done  ## The README's pictures
	$(BIN)/python docs/pictures.py

pins:  ## After a change of dependencies. Needs uv
	uv pip compile $(PIN) --extra dev -o requirements-dev.txt
	uv pip compile $(PIN) --extra example -c requirements-dev.txt -o requirements.txt
PIN := pyproject.toml --universal --python-version 3.11 --no-header --no-annotate --quiet

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "wordtide needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/%.done: %.txt pyproject.toml | $(BIN)/pip
	@echo "Installing the packages in $< (once; this takes a minute or two) ..."
	@$(BIN)/pip install --quiet --disable-pip-version-check --requirement $< --editable .
	@$(BIN)/python -m compileall -q src
	@touch $@
