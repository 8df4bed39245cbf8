PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: play test test-wheel setup lock

# Pass options like this: make play ARGS="--port 9000"
play: $(INSTALLED)
	@$(BIN)/python manage.py serve $(ARGS)

test: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest $(ARGS)

# Builds a wheel, installs it away from the checkout, and uses it.
test-wheel: $(INSTALLED)
	$(BIN)/python -m tests.install_check $(ARGS)

setup: $(INSTALLED)

$(INSTALLED): requirements.txt
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info[:2] <= (3, 13) or sys.exit("Python 3.11 to 3.13 is needed. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --disable-pip-version-check -r requirements.txt
	@touch $@

# Needs uv. GPU libraries are left out: each build of torch pins the ones that it needs.
lock:
	uv pip compile --quiet --universal --fork-strategy fewest --python-version 3.11 --extra dev \
		--no-header --no-annotate --output-file requirements.txt pyproject.toml
	grep -vE '^(nvidia-|cuda-|triton=)' requirements.txt > requirements.tmp
	mv requirements.tmp requirements.txt
