"""A limit on the CPU time of one call."""

import signal
from _thread import get_ident
from collections.abc import Callable
from functools import cache
from typing import TypeVar

SECONDS = 2

T = TypeVar("T")


class OutOfTime(Exception):
    pass


def limited(function: Callable[[], T]) -> T:
    """Raises OutOfTime. Where there is no timer (Windows, or off the main thread) the call runs to its end."""
    if not _can_interrupt(get_ident()):
        return function()
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        return function()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@cache
def _can_interrupt(_thread: int) -> bool:
    try:
        signal.signal(signal.SIGVTALRM, _expire)
    except (AttributeError, ValueError):
        return False
    return True


def _expire(*_: object) -> None:
    raise OutOfTime
