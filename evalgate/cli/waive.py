from collections.abc import Sequence
from datetime import date, datetime, timedelta

import click

from evalgate import run
from evalgate.cli.options import base_ref_option, input_options, local_base, today
from evalgate.cli.output import print_result, progress
from evalgate.errors import Location, NoVerdict, Problem, counted, quote
from evalgate.files import write_whole
from evalgate.inputs.config import Request, load_config
from evalgate.inputs.problems import did_you_mean
from evalgate.inputs.rows import syntax_of
from evalgate.inputs.tree import WorkTree
from evalgate.inputs.waiver_edits import with_waivers, without_waivers
from evalgate.reports.logs import log_safe
from evalgate.results import WAIVER_CODES, Finding, Report

_DAYS = 30


@click.command("waive")
@click.argument("case_ids", metavar="[CASE]...", nargs=-1)
@click.option("--suite", "of_suite", is_flag=True, help="Waive the findings that concern no one case.")
@click.option("--reason", help="Why the findings are accepted. Every report shows it.")
@click.option(
    "--expires", type=click.DateTime(["%Y-%m-%d"]), help=f"The waiver's last day.  [default: in {_DAYS} days]"
)
@click.option("--prune", is_flag=True, help="Remove the waivers that have expired or cover nothing.")
@input_options
@base_ref_option
def command(
    request: Request,
    base_ref: str | None,
    case_ids: Sequence[str],
    of_suite: bool,
    reason: str | None,
    expires: datetime | None,
    prune: bool,
) -> None:
    """Accept exactly a case's present blocking findings, for a while."""
    named: list[str | None] = [*case_ids, *([None] if of_suite else [])]
    reason = (reason or "").strip()
    last_day = expires.date() if expires else today() + timedelta(days=_DAYS)
    _check_usage(named, reason, last_day, prune)
    tree = WorkTree()
    path = load_config(tree, request).waivers
    if syntax_of(path) != "yaml":
        raise NoVerdict(
            Problem(Location(path), "Waivers can be written only to YAML.", "Name a .yml file in “waivers”.")
        )
    report = run.check(request, tree, local_base(base_ref, tree), today(), progress)
    findings = [finding for case_id in dict.fromkeys(named) for finding in _blocking(report, case_id)]
    idle = [finding for finding in report.findings if prune and finding.code in WAIVER_CODES]

    old = tree.read(path).decode("utf-8-sig") if tree.kind(path) else ""
    text = without_waivers(old.replace("\r\n", "\n"), {f.location.line for f in idle if f.location})
    text = with_waivers(text, findings, reason, last_day)
    if findings or idle:
        write_whole(path, [(text.replace("\n", "\r\n") if "\r\n" in old else text).encode()])

    lines = [
        f"Waived until {last_day}: {f.case or 'the suite'}, {f.code}" + (f", {f.rule}" if f.rule else "")
        for f in findings
    ]
    if prune:
        lines.append(f"Removed {counted(len(idle), 'waiver')}.")
    if findings or idle:
        lines.append(f"Commit {path} with the change.")
    print_result(f"{log_safe(line)}\n".encode() for line in lines)


def _check_usage(named: Sequence[str | None], reason: str, last_day: date, prune: bool) -> None:
    if not named and not prune:
        raise click.UsageError("Name a case, or give --suite or --prune.")
    if named and not reason:
        raise click.UsageError("A waiver needs a --reason.")
    if last_day < today():
        raise click.UsageError(f"--expires {last_day} is in the past.")


def _blocking(report: Report, case_id: str | None) -> list[Finding]:
    findings = [finding for finding in report.findings if finding.blocking and finding.case == case_id]
    if not findings:
        near = did_you_mean(case_id or "", {f.case for f in report.findings if f.blocking and f.case})
        cause = f"{f'Case {quote(case_id)}' if case_id else 'The suite as a whole'} has no blocking finding to waive."
        raise NoVerdict(
            Problem(None, cause, f"{near}Findings on edits to the suite need “--base-ref”, as in the report.")
        )
    return findings
