PYTHON ?= python$(shell cat .python-version)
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

$(INSTALLED): .python-version pyproject.toml constraints.txt
	@$(PYTHON) -V >/dev/null || { echo "Python $$(cat .python-version) is needed; install it, or name it with make PYTHON=PATH"; exit 1; }
	$(PYTHON) -m venv --clear $(VENV)
	$(VENV)/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
