"""Finished numbers in, drawings out: the only package that imports matplotlib."""
