"""The mathematics of rankings: arrays in, arrays out."""
