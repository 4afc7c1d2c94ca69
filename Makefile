# These expect the development install: pip install -e '.[dev]'
.PHONY: test lint format mutation judge-live

test:
	pytest --numprocesses auto --dist loadfile

lint:
	ruff check .
	ruff format --check .
	mypy
	lint-imports

format:
	ruff check --fix .
	ruff format .

# Mutates the checks, the gate and the statistics, and counts what the tests catch.
mutation:
	python .ci/mutation.py

# Runs the judge against a small real model, which it downloads.
judge-live:
	.ci/judge-live
