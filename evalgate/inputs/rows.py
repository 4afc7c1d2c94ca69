"""A source's files, as validated rows."""

import os
import posixpath
from collections.abc import Iterator
from typing import Any, BinaryIO

from evalgate.errors import NoVerdict, Problem, quote
from evalgate.inputs import bounds
from evalgate.inputs.problems import Problems, did_you_mean, refuse
from evalgate.inputs.scalars import typed
from evalgate.inputs.schema import acceptor, schema_of
from evalgate.inputs.syntax import MarkedDict, MarkedList, json
from evalgate.inputs.tree import Tree
from evalgate.model import Source

Row = tuple[str, int, dict[str, Any]]  # path, line, fields

SYNTAXES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json", ".yml": "yaml", ".yaml": "yaml"}
# For the kinds of file that may be one mapping: the field that its values fill.
_MAPPING_VALUES = {"answers": "answer", "documents": "text"}


def read_rows(tree: Tree, source: Source, kind: str, problems: Problems) -> Iterator[Row]:
    """`kind` names a schema. Rows that break it are added to `problems` and left out."""
    with problems.collecting():
        for path in find_files(tree, source):
            with problems.collecting(), tree.open(path) as stream:
                yield from _valid_rows(stream, path, source, kind, problems)


def find_files(tree: Tree, source: Source) -> list[str]:
    paths = tree.find(source.path)
    if not paths:
        folder, name = posixpath.split(source.path)
        near = did_you_mean(name, tree.names(folder or ".")) if tree.kind(folder or ".") == "folder" else ""
        remedy = f"{near}Paths in a config are relative to the config file."
        raise NoVerdict(Problem(source.named_at, f"No file matches {quote(source.path)}.", remedy))
    return paths


def syntax_of(path: str) -> str | None:
    return SYNTAXES.get(posixpath.splitext(path)[1].lower())


def read_whole(tree: Tree, path: str, kind: str) -> Any:
    """A file that holds one value, such as the config, validated."""
    with tree.open(path) as stream:
        value = _read_document(stream, path, "json" if syntax_of(path) == "json" else "yaml", kind)
    value = typed({} if value is None else value, schema_of(kind))
    if not acceptor(kind)(value):
        raise NoVerdict(*_explain(value, path, 1, kind))
    return value


def _valid_rows(stream: BinaryIO, path: str, source: Source, kind: str, problems: Problems) -> Iterator[Row]:
    syntax = source.format or syntax_of(path)
    if syntax not in SYNTAXES.values():
        remedy = f"End its name in one of {', '.join(SYNTAXES)}, or set “format”."
        raise refuse(path, None, "The file's format is not known.", remedy)
    if syntax == "jsonl":
        _check_stream(stream, path, bounds.FILE_BYTES)
        rows = json.read_lines(stream, path, problems, nan_is_null=kind == "answers")
    else:
        rows = _split(_read_document(stream, path, syntax, kind), path, kind)
    schema, accepts, is_yaml = schema_of(kind), acceptor(kind), syntax == "yaml"
    for line, row in rows:
        if is_yaml:
            row = typed(row, schema)
        if accepts(row):
            yield path, line, row
            continue
        if not is_yaml and isinstance(row, dict):
            # A table that is exported as JSON has null in its empty cells.
            row = {key: value for key, value in row.items() if value is not None}
        if accepts(row):
            yield path, line, row
        else:
            for problem in _explain(row, path, line, kind):
                problems.add(problem)


def _read_document(stream: BinaryIO, path: str, syntax: str, kind: str) -> Any:
    _check_stream(stream, path, bounds.DOCUMENT_BYTES)
    if syntax == "json":
        return json.read_document(stream.read(), path, nan_is_null=kind == "answers")
    from evalgate.inputs.syntax import yaml

    return yaml.read_document(stream.read(), path)


def _check_stream(stream: BinaryIO, path: str, limit: int) -> None:
    if stream.read(len(bounds.LFS_POINTER)) == bounds.LFS_POINTER:
        remedy = "Run “git lfs pull”, or set “lfs: true” on the checkout step."
        raise refuse(path, 1, "This is a Git LFS pointer, not the file's content.", remedy)
    if stream.seek(0, os.SEEK_END) > limit:
        cause = f"The file is larger than the limit of {limit // bounds.MIB:,} MiB."
        raise refuse(path, None, cause, "Split it, and name the parts with a glob.")
    stream.seek(0)


def _split(document: Any, path: str, kind: str) -> Iterator[tuple[int, Any]]:
    if isinstance(document, MarkedList):
        yield from zip(document.lines, document, strict=True)
    elif isinstance(document, MarkedDict) and kind in _MAPPING_VALUES:
        field = _MAPPING_VALUES[kind]
        for key, value in document.items():
            is_row = isinstance(value, dict) and (field in value or "error" in value)
            row = MarkedDict(value if is_row else {field: value}, id=key)
            row.lines = {}
            yield document.lines[key], row
    elif document is not None:
        raise refuse(path, 1, f"The file does not hold a list of {kind}.", "Make its outermost value a list.")


def _explain(row: Any, path: str, line: int, kind: str) -> list[Problem]:
    from evalgate.inputs.explain import explain

    case = row.get("id") if kind == "cases" and isinstance(row, dict) else None
    return explain(schema_of(kind), row, path, line, str(case) if isinstance(case, str | int) else None)
