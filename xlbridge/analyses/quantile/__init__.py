"""Quantile regression, and the selection of variables by quantile trees."""
