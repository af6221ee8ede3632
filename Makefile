PYTHON ?= python3
VENV := .venv
INSTALLED := $(VENV)/.installed

.PHONY: demo test check windows

demo: $(INSTALLED)
	$(VENV)/bin/cave-gestures demo

# The tests start hundreds of processes, which must not each compile the source. Many wait in real time, so three share two cores.
test: $(INSTALLED)
	$(VENV)/bin/python -m compileall -q cave_gestures/ recognizers/ scenes/
	$(VENV)/bin/pytest --numprocesses 3 --dist worksteal

check: $(INSTALLED)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports --no-cache

windows: $(INSTALLED)
	$(VENV)/bin/python -m tools.windows

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info[:2] <= (3, 13) else "Python 3.11 to 3.13 is needed; try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
