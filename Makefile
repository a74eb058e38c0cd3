PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo docs test test-lowest lint

demo: .venv/.core
	$(BIN)/khabar digest samples/urdu.csv --out demo/urdu --overwrite
	$(BIN)/khabar digest samples/english.csv --out demo/english --overwrite

# The two reference pages, from the commands' help and the docstrings.
docs: .venv/.core
	$(BIN)/python docs/commands.py
	$(BIN)/python docs/python.py

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --dist loadfile

# The lowest version of each dependency that pyproject.toml allows. Delete .venv-lowest after changing a bound.
test-lowest: | .venv-lowest/bin/uv
	.venv-lowest/bin/uv pip install --quiet --python .venv-lowest --resolution lowest-direct --editable ".[all,test]"
	.venv-lowest/bin/pytest --numprocesses auto --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv-lowest/bin/uv:
	$(PYTHON) -m venv .venv-lowest
	.venv-lowest/bin/pip install --quiet uv

.venv/.core: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[all,dev]"
	touch $@
