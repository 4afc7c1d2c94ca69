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

# Runs the judge against a small real model, which it downloads.
judge-live:
	.ci/judge-live
