"""The mathematics of quantile models: arrays in, arrays out."""
