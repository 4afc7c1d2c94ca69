"""An answer's raw text, with normalised views beside it."""


class Text:
    __slots__ = ("raw",)

    def __init__(self, raw: str) -> None:
        self.raw = raw

    def is_blank(self) -> bool:
        return not self.raw.strip()
