"""Mutates answers and checks to find what a suite would miss."""
