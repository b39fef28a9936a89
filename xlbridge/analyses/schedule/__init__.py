"""The schedule of a paired-comparison study: which pairs each rater judges, on which side, in which order."""
