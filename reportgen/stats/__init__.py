"""Pure functions from counts and scores to metrics, intervals and tests."""
