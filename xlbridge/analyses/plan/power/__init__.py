"""Planning by power: how large a study must be to show that the best item is clearly ahead."""
