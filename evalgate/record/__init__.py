"""Runs the user's application and writes its answers."""
