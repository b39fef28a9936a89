"""From tables of cells to a decision table, checked."""
