"""Options that several commands share."""

import os
from collections.abc import Callable
from datetime import UTC, date, datetime
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from evalgate.inputs.config import Request
from evalgate.inputs.suite import BaseFinder
from evalgate.inputs.tree import WorkTree

if TYPE_CHECKING:
    from evalgate.inputs.commit import CommitTree

Command = Callable[..., Any]

base_ref_option = click.option("--base-ref", metavar="REF", help="Also hold the suite to its state at the merge base.")


def input_options(command: Command) -> Command:
    """Adds the options that name the inputs, and passes them on as one `request`."""

    @click.option("-c", "--config", metavar="FILE", help="The config file.  [default: evalgate.yml]")
    @click.option("--cases", metavar="PATH", help="The cases, in place of the config's.")
    @click.option("--baseline", metavar="PATH", help="The baseline answers, or 'false' to make every case pass.")
    @click.option("--candidate", metavar="PATH", help="The candidate answers, in place of the config's.")
    @wraps(command)
    def with_request(
        config: str | None, cases: str | None, baseline: str | None, candidate: str | None, **options: Any
    ) -> Any:
        return command(request=Request(config, cases, baseline, candidate), **options)

    return with_request


def format_option(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice(["text", *formats], case_sensitive=False)
    return click.option("--format", "format_name", type=choice, default="text", help="What goes to standard output.")


def local_base(request: Request, base_ref: str | None, work_tree: WorkTree) -> BaseFinder:
    def find(required: bool) -> "CommitTree | None":
        if not (base_ref or required):
            return None
        from evalgate.inputs.git import merge_base_tree

        return merge_base_tree(base_ref, os.path.dirname(request.config or "") or ".", work_tree)

    return find


def today() -> date:
    """In UTC, so that a waiver expires at the same moment for its author and for CI."""
    return datetime.now(UTC).date()
