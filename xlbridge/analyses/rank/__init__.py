"""Rankings from paired comparisons, with the raters' own tastes taken out."""
