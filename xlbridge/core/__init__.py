"""What every other part stands on: options, results, errors and messages, progress and the executor."""
