"""Results in words and tables, for every medium alike."""
