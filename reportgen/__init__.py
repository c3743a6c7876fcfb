"""Reports, model cards and cheatsheets from a classifier's predictions."""
