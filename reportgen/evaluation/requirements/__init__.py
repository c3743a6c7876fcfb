"""Parse the rules of `--require`, and judge whether they hold."""
