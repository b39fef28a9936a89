"""The command, batches and the terminal."""
