"""Grading one answer by the checks that a case's keys build."""

import pytest

from evalgate.checks import KINDS, builder
from evalgate.checks.grading import grade
from evalgate.errors import Location
from evalgate.model import Answer, Case, Context, Subject
from evalgate.text.views import Text

PASS, FAIL = True, False


def checks_of(case):
    return tuple(check for key in case if key in KINDS for check in builder(key)(case[key], case))


def case_of(case, case_id="c"):
    return Case(case_id, "", checks_of(case), Location("cases.yml", 1))


def failures(case, answer="Done.", **fields):
    built = case_of(case)
    assert built.checks
    return grade(built, built.checks, Answer(answer, **fields), Context())


def passes(case, answer="Done.", **fields):
    return not failures(case, answer, **fields)


def messages(case, answer="Done.", **fields):
    return [failure.message for failure in failures(case, answer, **fields)]


def offending(case, answer):
    return [answer[start:end] for failure in failures(case, answer) for start, end in failure.spans]


def evidence(case, answer):
    subject = Subject("", Answer(answer), Text(answer), Context())
    return [answer[start:end] for check in checks_of(case) for start, end in check.evidence(subject)]


def table(columns, rows):
    """One test per named row."""
    return pytest.mark.parametrize(columns, list(rows.values()), ids=list(rows))
