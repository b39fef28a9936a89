"""Files, ranges and DataFrames become cells, and cells become labelled tables. No statistics here."""
