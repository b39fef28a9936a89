"""The input of profiles: checked ratings, which may have decimals."""

from xlbridge.analyses.profile.declaration import FACTORS, USUAL_POINTS
from xlbridge.analyses.shared.ratings import input as ratings
from xlbridge.analyses.shared.ratings.panel import Ratings
from xlbridge.analyses.shared.reader import Reader
from xlbridge.core.messages import say
from xlbridge.tables.addresses import Origin

MOST_ADJECTIVES = 500


def read(reader: Reader) -> Ratings:
    found, _ = ratings.read(reader, USUAL_POINTS, is_line=True, has_adjectives=bool(reader.options.get(FACTORS)))
    if len(found.panels) > MOST_ADJECTIVES:
        problem = say(
            "there are {n:,} adjectives, which is over the limit of {most}", n=len(found.panels), most=MOST_ADJECTIVES
        )
        raise Origin(found.reading.file).error(
            problem, say("say what the columns are with {--across}"), say("choose some with {--use}")
        )
    return found
