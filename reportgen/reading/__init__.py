"""Formats, column roles, labels and the tally: the only package that sees rows."""
