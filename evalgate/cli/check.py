import os
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from evalgate import run
from evalgate.cli.options import base_ref_option, format_option, input_options, local_base, today
from evalgate.cli.output import BLOCKED, NO_VERDICT, PASSED, print_problems, print_result, problems_of, progress
from evalgate.errors import Location, NoVerdict, Problem
from evalgate.files import write_whole
from evalgate.inputs.config import Request
from evalgate.inputs.tree import WorkTree
from evalgate.reports import FORMATS, render
from evalgate.results import Report


@click.command("check")
@input_options
@base_ref_option
@format_option("markdown", "json")
@click.option(
    "-o",
    "--output",
    "outputs",
    metavar="FILE",
    multiple=True,
    help="Also write a .json, .md, .xml (JUnit) or .html report. Repeatable.",
)
@click.option("--report-only", is_flag=True, help="Exit 0 even when blocked. No verdict is still 2.")
def command(
    request: Request, base_ref: str | None, format_name: str, outputs: Sequence[str], report_only: bool
) -> None:
    """Grade the baseline and the candidate, and decide."""
    files = {path: _format_of(path) for path in outputs}
    _refuse_to_overwrite_inputs(files)
    tree = WorkTree()
    try:
        report = run.check(request, tree, local_base(request, base_ref, tree), today(), progress)
        _write(report, files)
        _print(report, format_name)
    except (Exception, KeyboardInterrupt) as error:
        problems = problems_of(error)
        print_problems(problems)
        report = run.error_report(problems)
        _replace_stale(report, files)
        if format_name != "text":
            print_result(render(report, format_name))
        sys.exit(NO_VERDICT)
    sys.exit(BLOCKED if report.verdict == "blocked" and not report_only else PASSED)


def _print(report: Report, format_name: str) -> None:
    if format_name == "text" and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        from evalgate.reports.text import render_coloured

        print_result(render_coloured(report))
    else:
        print_result(render(report, format_name))


def _format_of(path: str) -> str:
    extension = os.path.splitext(path)[1].lower()
    if extension not in FORMATS:
        raise NoVerdict(
            Problem(Location(path), "The name gives no report format.", f"End it in one of {', '.join(FORMATS)}.")
        )
    return FORMATS[extension]


def _refuse_to_overwrite_inputs(files: dict[str, str]) -> None:
    """`-o candidate.json` is an easy slip, and recorded answers cost money."""
    for path, format_name in files.items():
        if format_name == "json" and os.path.isfile(path):
            with open(path, "rb") as stream:
                start = stream.read(200)
            if (
                start.strip() not in (b"", b"{}")
                and b'"verdict"' not in start
                and start.lstrip(b"\xef\xbb\xbf \r\n")[:1] in b"[{"
            ):
                raise NoVerdict(
                    Problem(
                        Location(path),
                        "This JSON file is not a report, and would be lost.",
                        "Name another file, or delete it first.",
                    )
                )


def _write(report: Report, files: dict[str, str]) -> None:
    for path, format_name in files.items():
        write_whole(path, render(report, format_name))


def _replace_stale(report: Report, files: dict[str, str]) -> None:
    """No file may go on saying "passed" after a run with no verdict."""
    for path, format_name in files.items():
        try:
            _write(report, {path: format_name})
        except NoVerdict:
            if os.path.isfile(path):
                with suppress(OSError):
                    os.remove(path)
