"""Located problems: everything that ends a run with no verdict."""

from msgspec import Struct


class Location(Struct, frozen=True, gc=False):
    path: str
    line: int | None = None

    def __str__(self) -> str:
        return self.path if self.line is None else f"{self.path}:{self.line}"


class Problem(Struct, frozen=True):
    location: Location | None
    cause: str
    remedy: str
    case: str | None = None

    def __str__(self) -> str:
        place = f"{self.location}: " if self.location else ""
        return f"{place}{self.cause} {self.remedy}"


class NoVerdict(Exception):
    """Exit status 2. Causes and remedies are whole sentences."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class BaseUnavailable(NoVerdict):
    """The base commit cannot be read. Unlike a base that is read and found invalid, this cannot be waived."""


class CheckError(Exception):
    """A check that cannot be built or run. Whoever knows the case adds the location."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def at(self, location: Location, case: str) -> Problem:
        return Problem(location, f"Case {quote(case)}: {self.cause}", self.remedy, case)


def quote(text: object, limit: int = 120) -> str:
    """Set a user's text apart inside a message. Reports show what stands between these marks as code."""
    shown = str(text)
    return f"“{shown}”" if len(shown) <= limit else f"“{shown[: limit - 1]}…”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
