"""Limits that more than one package holds its input to."""

LONGEST_TEXT = 5000  # characters in a snippet, whoever wrote it
