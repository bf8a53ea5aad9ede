"""Finds what is worth hiding: the links that a recipient would learn."""
