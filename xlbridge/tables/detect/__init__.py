"""The only code that guesses. Values decide, and a name only hints; where two readings fit, it asks.

Every table passes `region`, `headers`, `first_row`, `rows` and `columns`. The module of its schema's family then gives
each column a role, with `assign(table, schema, clues)`. For a main table, it also has `fits(table, schema, clues)`,
which sees only a sheet's first rows, and must forgive bad cells, or their sheet would be passed over.
"""
