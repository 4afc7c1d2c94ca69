"""The one tokeniser for numbers, times, dates, versions, addresses and identifiers."""

from evalgate.text.numbers.tokeniser import tokenise
from evalgate.text.numbers.tokens import Token
from evalgate.text.numbers.units import Unit

__all__ = ["Token", "Unit", "tokenise"]
