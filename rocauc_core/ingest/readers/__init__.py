"""From bytes to a table of cells: one file for each format."""
