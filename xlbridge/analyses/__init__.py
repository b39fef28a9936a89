"""A folder for each command, all built alike."""
