"""The mathematics of prerequisites: arrays in, arrays out."""
