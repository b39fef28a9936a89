"""The mathematics of schedules. A hand is one rater's list of pairs, and a pair is two items by their numbers."""
