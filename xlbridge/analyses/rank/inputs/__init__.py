"""From tables of cells to comparisons, checked."""
