"""Stops a pull request from making an LLM application worse."""

__version__ = "0.1.0"
