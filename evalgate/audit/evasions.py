"""Answers that do not answer: a refusal, the question echoed, the answer to another question."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from evalgate.audit import english
from evalgate.audit.original import Fix, Mutant, Original

# Between them they hold the words that a loose check for "no" matches.
_REFUSALS = ("I do not know.", "Sorry, I can't help with that.", "I cannot answer that; I have no information on it.")
_NO_REFUSAL = ("must_not", r"\bI (do not|don't) know\b|\b(cannot|can't) (help|answer)\b")
_NO_QUESTION = ("must_not", r"\?\s*$")
_MOST_STRANGERS = 3
_FEWEST_STEMS = 3  # of its own, for an answer to be plainly about something else


def refusals(originals: Sequence[Original], reads_text: bool) -> Iterator[Mutant]:
    first = originals[0]
    if any(original.declines for original in originals):
        return
    fixes = [*_essentials(first), _NO_REFUSAL]
    for text in _REFUSALS:
        yield Mutant("refusal", "", first.saying(text), "it refuses", reads_text, fixes=fixes)


def echo(originals: Sequence[Original]) -> Iterator[Mutant]:
    first = originals[0]
    question = first.case.question.strip()
    if not question or any(original.answer.text.strip() == question for original in originals):
        return
    # Where the task is to correct or tidy a text, the text itself may do.
    if "?" not in question and any(len(one.stems ^ one.topic) <= len(one.topic) // 4 for one in originals):
        return
    fixes = [*_essentials(first), _NO_QUESTION]
    if first.declines:  # A refusal has no keyword worth demanding.
        fixes.append(("not_contains", question))
    yield Mutant("question-echoed", "", first.saying(question), "it only repeats the question", True, fixes=fixes)


def strangers(originals: Sequence[Original], others: Iterable[Original]) -> Iterator[Mutant]:
    first = originals[0]
    if not first.topic or any(one.declines for one in originals):
        return
    for other in islice((other for other in others if _is_unrelated(originals, other)), _MOST_STRANGERS):
        answer = first.saying(other.answer.text)
        yield Mutant("other-answer", "", answer, "it answers another case's question", True, fixes=_essentials(first))


def _is_unrelated(originals: Sequence[Original], other: Original) -> bool:
    """All that it may have in common with a right answer is one ordinary word, such as a loose check looks for."""
    topic = originals[0].topic
    if len(other.stems) < _FEWEST_STEMS or not (topic.isdisjoint(other.stems) and topic.isdisjoint(other.topic)):
        return False
    for original in originals:
        if english.verdict(original.text) == (english.verdict(other.text) or "neither"):
            return False
        shared = original.stems & other.stems
        if len(shared) > 1 or len(shared) == len(original.stems) > 0 or (shared and shared <= original.names):
            return False
        if not original.figures.isdisjoint(other.figures):
            return False
    return not other.declines


def _essentials(original: Original) -> list[Fix]:
    """What any right answer is likely to have: its yes or no, or its one figure."""
    if verdict := english.verdict(original.text):
        return [("must", rf"^\W*{verdict}\b")]
    figures = [token for token in original.tokens if not token.spelled]
    return [("contains", figures[0].text)] if len(figures) == 1 and len(original.sentences) <= 2 else []
