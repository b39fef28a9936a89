"""What several analyses stand on: the reader of tables, and the input of those that take ratings."""
