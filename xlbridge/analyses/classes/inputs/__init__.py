"""From tables of cells to ratings, checked."""
