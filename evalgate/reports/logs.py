"""Text that is safe on a terminal and in a workflow log."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def log_safe(line: str) -> str:
    """One line that moves no cursor and issues no workflow command."""
    line = _CONTROL.sub(lambda found: repr(found[0])[1:-1], line).replace("##[", "## [")
    return line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line
