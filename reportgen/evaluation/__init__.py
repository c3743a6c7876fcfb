"""Frozen results, with their findings and requirements."""
