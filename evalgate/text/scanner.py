"""Scanning long text with the package's own patterns, which are linear and need no time limit."""

from codecs import charmap_build, charmap_encode
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import pcre2

# pcre2 counts characters from the start of the text for every offset, which is quadratic. One byte a character
# makes its byte offsets ours. Anything outside this alphabet is scanned as a question mark.
_SYMBOLS = "€£¥₹₩₽¢°º℃℉µμ×·−–—’′″¼½¾⅓⅔⅛⅜⅝⅞⁄⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_ALPHABET = charmap_build(("".join(map(chr, range(128))) + _SYMBOLS).ljust(256, "\ufffe"))


def _narrow(text: str) -> bytes:
    return text.encode() if text.isascii() else charmap_encode(text, "replace", _ALPHABET)[0]


class Found:
    """One match. `found["name"]` is the text of a named group, or empty."""

    __slots__ = ("_groups", "_match", "_text", "end", "start")

    def __init__(self, match: Any, text: str, groups: dict[str, int]) -> None:
        self._match = match
        self._text = text
        self._groups = groups
        self.start: int
        self.end: int
        self.start, self.end = match.span()

    def span(self, name: str) -> tuple[int, int]:
        span: tuple[int, int] = self._match.span(self._groups[name])
        return span

    def __getitem__(self, name: str) -> str:
        start, end = self._match.span(self._groups[name])
        return self._text[start:end]


class Scanner:
    """A pattern that ignores case and knows ASCII letters and digits only. It is compiled on first use."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern

    @cached_property
    def _compiled(self) -> tuple[Any, dict[str, int]]:
        compiled = pcre2.compile(_narrow(self._pattern), pcre2.IGNORECASE | pcre2.ASCII, jit=False)
        with suppress(pcre2.LibraryError):  # some systems allow no JIT
            compiled.jit_compile()
        names = compiled.groupindex.items()
        return compiled, {name.decode() if isinstance(name, bytes) else name: index for name, index in names}

    def scan(self, text: str, start: int = 0) -> Iterator[Found]:
        compiled, groups = self._compiled
        for match in compiled.finditer(_narrow(text), start):
            yield Found(match, text, groups)
