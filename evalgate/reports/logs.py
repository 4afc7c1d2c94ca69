"""Text that is safe on a terminal and in a workflow log."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def log_safe(line: str) -> str:
    """One line that moves no cursor and issues no workflow command."""
    return without_commands(visible(line))


def visible(text: str) -> str:
    """Control characters, line breaks among them, are spelled as escapes. What is left is legal in XML too."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def without_commands(line: str) -> str:
    """The runner obeys `##[` anywhere in a line, and `::` at its start."""
    line = line.replace("##[", "## [")
    return line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def one_line(text: str, limit: int) -> str:
    """At most `limit` of the text's characters, with its line breaks as spaces."""
    return log_safe(re.sub(r"[\r\n\t]+", " ", clip(text, limit)))
