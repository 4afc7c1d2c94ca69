"""The runner masks secrets in logs, but not in comments or files. An application can echo one into an answer."""

import base64
import re

_SHORTEST_TOKEN = 8  # Anything shorter is a placeholder, and would match ordinary words.
_TELLING_START = 16


def masked(content: bytes, token: str) -> bytes:
    """Keeps the length, so that offsets into an answer stay right."""
    if len(token) >= _SHORTEST_TOKEN:
        # The second is the form in which the checkout stores it.
        for secret in (token.encode(), base64.b64encode(f"x-access-token:{token}".encode())):
            content = content.replace(secret, b"*" * len(secret))
            # A message that quotes an answer may have cut it short.
            start = re.escape(secret[:_TELLING_START]) + rb"[\w.+/=-]*"
            content = re.sub(start, lambda found: b"*" * len(found[0]), content)
    return content
