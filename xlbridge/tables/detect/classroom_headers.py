"""What a header hints at in a log, a gradebook, a Q-matrix or a curriculum."""

import re

from xlbridge.tables.detect import words

ABOUT_STUDENTS = ("student", "name", "attempt", "moment", "class")
NO_SCORES = (*ABOUT_STUDENTS, "version", "group", "background")

_OUT_OF = re.compile(r"(?<=\w)\s*(/\s*[\d.,]+|%)$")
# The last is Moodle's Grade/10.00.
_TEST_TOTAL = re.compile(r"(?i)^total (score|points|marks)|\btotal$|^[^/]*[^\s\d]/\d+[.,]\d+$")


def role_hint(header: str) -> str | None:
    if _TEST_TOTAL.search(header):
        return "background"
    if role := words.hint(_OUT_OF.sub("", header), "classroom"):
        return role
    return "background" if words.hint(header) in ("export", "timestamp", "remark", "note") else None
