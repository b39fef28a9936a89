"""The design of a Kansei study: which samples to make, in which order to show them, and a sheet for the ratings."""
