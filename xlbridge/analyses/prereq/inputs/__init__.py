"""From tables of cells to students' answers, checked."""
