"""Files, ranges and DataFrames become cells. Nothing here guesses what a cell means."""
