"""The input of decision classes: checked ratings, pooled by their design where the method does that."""

from xlbridge.analyses.classes.declaration import METHOD, usual_points
from xlbridge.analyses.shared.ratings import input as ratings
from xlbridge.analyses.shared.ratings.design import pooled
from xlbridge.analyses.shared.ratings.panel import Ratings
from xlbridge.analyses.shared.reader import Reader


def read(reader: Reader) -> Ratings:
    found, design = ratings.read(reader, usual_points(reader.options))
    return pooled(found, design) if design and reader.options[METHOD] in ("vprs", "all") else found
