"""The mathematics of experimental designs. A design has a row a sample, and the levels of each column count from 0."""
