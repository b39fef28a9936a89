"""Design rules: which attribute values decide a class, by rough sets and by Quantification I."""
