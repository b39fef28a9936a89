"""The mathematics of design rules: arrays in, arrays out."""
