"""The mathematics of decision classes: arrays in, arrays out."""
