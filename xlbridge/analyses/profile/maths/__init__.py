"""The mathematics of profiles: arrays in, arrays out."""
