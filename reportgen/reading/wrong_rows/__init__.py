"""List the rows that a model got wrong, or that it fixed and broke, for --errors.

`mistakes` finds and describes the wrong samples, and `listing` fetches their columns.
"""
