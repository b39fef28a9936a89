"""The mathematics of a Kansei study: arrays in, arrays out."""
