"""Grading one answer. The gate, the examples and the audit all come through here."""

from collections.abc import Iterable

from evalgate.errors import CheckError, NoVerdict, quote
from evalgate.model import Answer, Case, Check, Context, Subject
from evalgate.results import Failure
from evalgate.text.views import Text

UNANSWERED = "answer"


def unanswered(message: str) -> Failure:
    return Failure(UNANSWERED, UNANSWERED, message)


def grade(case: Case, checks: Iterable[Check], answer: Answer, context: Context) -> tuple[Failure, ...]:
    """The answer's failures; none when it passes. An errored or empty answer has one, which stands for all."""
    if answer.error is not None:
        return (unanswered(f"The application failed with {quote(answer.error, 300)}."),)
    text = Text(answer.text)
    if text.is_blank():
        return (unanswered("The answer is empty."),)
    subject = Subject(case.question, answer, text, context)
    failures = []
    try:
        for check in checks:
            failure = check.grade(subject)
            if failure is not None:
                failures.append(failure)
    except CheckError as error:
        raise NoVerdict(error.at(case.location, case.id)) from error
    return tuple(failures)


def rehearse(case: Case, checks: Iterable[Check], answer: Answer, context: Context) -> tuple[Failure, ...]:
    """Grade a made-up answer, by those checks that it has the fields for."""
    return grade(case, [check for check in checks if check.can_rehearse(answer)], answer, context)
