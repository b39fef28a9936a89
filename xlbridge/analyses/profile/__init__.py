"""Profiles of rated samples, the factors of their adjectives, and a check of the panel."""
