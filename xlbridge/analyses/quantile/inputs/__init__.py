"""From tables of cells to observations, checked."""
