"""The mathematics of planning by power."""
