"""From bytes to cells to predictions."""
