"""A limit on the CPU time of one call."""

import signal
from collections.abc import Callable
from typing import Any, TypeVar

SECONDS = 2

T = TypeVar("T")


class OutOfTime(Exception):
    pass


def _expire(*_: object) -> None:
    raise OutOfTime


def limited(function: Callable[..., T], *arguments: Any) -> T:
    """Raises OutOfTime. Where there is no timer (Windows, or off the main thread) the call runs to its end."""
    if not _can_interrupt():
        return function(*arguments)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        return function(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _can_interrupt() -> bool:
    try:
        signal.signal(signal.SIGVTALRM, _expire)
    except (AttributeError, ValueError):
        return False
    return True
