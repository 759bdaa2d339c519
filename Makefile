# Every target sets up .venv first, with the versions in constraints.txt.
PYTHON ?= python3
PROFILE ?= quick
OUT ?= _build
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: help install book read test lint bench publish

help:
	@echo "make install   set up .venv"
	@echo "make book      run the study and render it [PROFILE=published|full] [OUT=_build] [ARGS='-p k 3']"
	@echo "make read      render the published run, with no corpus"
	@echo "make test      run the tests [ARGS='-k cache']"
	@echo "make lint      run ruff and mypy"
	@echo "make bench     run the benchmarks"
	@echo "make publish   store the pages, computing only what is new [ONLY='stages'] [REFRESH=1]"

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "corefadapt needs Python 3.11 to 3.14; try make PYTHON=python3.11")'
	@$(PYTHON) -c 'import platform, sys; sys.exit((sys.platform, platform.machine()) == ("darwin", "x86_64") and "the pinned numba has no build for Intel macOS; use Linux, or an arm64 Python on Apple silicon")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) -e .
	@touch $@

.venv/installed-dev: .venv/installed
	$(PIP) -e '.[dev]'
	@touch $@

install: .venv/installed

book: .venv/installed
	$(BIN)/corefadapt book --profile $(PROFILE) --out "$(OUT)" $(ARGS)

read: .venv/installed
	$(BIN)/corefadapt book --no-execute --out "$(OUT)"

test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

publish: .venv/installed-dev
	$(BIN)/python -m corefadapt.book.build.publish $(if $(REFRESH),--refresh) $(ONLY)
