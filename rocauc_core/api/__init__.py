"""`evaluate()`: the whole review from Python."""
