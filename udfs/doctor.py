"""What `xlbridge addin doctor` reports of each link between a spreadsheet and this Python."""

from dataclasses import dataclass

from xlbridge.core.messages import say


@dataclass(frozen=True)
class Diagnosis:
    """`detail` says what was found and, if the link is broken, how to mend it."""

    name: str
    ok: bool
    detail: str

    def __str__(self) -> str:
        if self.ok:
            return str(say("ok      {link}: {detail}", link=self.name, detail=self.detail))
        return str(say("BROKEN  {link}: {detail}", link=self.name, detail=self.detail))
