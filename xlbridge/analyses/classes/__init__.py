"""Decision classes from semantic-differential ratings (Inoue and others, 2009)."""
