"""What stands around an analysis's tables and charts: the parts that every sheet has, in their one order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from xlbridge import __version__
from xlbridge.core.text import counted, listed, one_line
from xlbridge.report.model import Block, Chart, EndOfPrint, Facts, Field, Report, Sheet, Table, Terms, Text

_ROWS_IN_SIGHT = 60
_LONGEST_SUBJECT = 60


@dataclass(frozen=True)
class Topic:
    """What one result sheet has to say. `terms` explains its words, and `notes` are about this sheet alone."""

    name: str
    title: str
    finding: str
    body: Sequence[Block]
    terms: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()


def result_sheets(
    analysis: str, subject: str, topics: Sequence[Topic], settings: Mapping[str, str | None], notes: Sequence[str]
) -> Report:
    """The first sheet has the `notes`. Each has the `settings`, less the empty ones, so that it can stand alone."""
    heading = analysis + f" for {one_line(subject, _LONGEST_SUBJECT)}" * bool(subject)
    used = Facts([*((name, text) for name, text in settings.items() if text), ("Version", f"xlbridge {__version__}")])
    return Report([_sheet(heading, each, used, each.notes if at else notes) for at, each in enumerate(topics)])


def _sheet(heading: str, topic: Topic, settings: Facts, notes: Sequence[str]) -> Sheet:
    blocks: list[Block] = [Text(topic.finding, "finding")]
    if sum(len(block) for block in topic.body if isinstance(block, Table)) > _ROWS_IN_SIGHT:
        below = [*["a key"] * bool(topic.terms), *[counted(len(notes), "note")] * bool(notes), "the settings"]
        blocks.append(Text(f"At the foot of this sheet are {listed(below)}.", "aside"))
    for block in topic.body:
        if isinstance(block, Table) and block.printed < len(block):
            cut = f"The first {block.printed} of these {len(block):,} rows are printed; clear the print area for all."
            blocks.append(Text(cut, "aside"))
        blocks.append(block)
    if topic.terms:
        blocks += [Text("How to read it", "heading"), Terms(topic.terms)]
    if notes:
        blocks += [Text("Notes", "heading"), *map(Text, notes)]
    blocks += [Text("Settings", "heading"), settings, *_charted(topic.body)]
    return Sheet(topic.name, heading + f": {topic.title}" * bool(topic.title), blocks)


def _charted(body: Sequence[Block]) -> list[Block]:
    """A chart is bound to cells, so its figures need a table if none on the sheet has them."""
    placed = {each for block in body if isinstance(block, Table) for each in block.fields}
    tables: list[Block] = []
    for chart in (block for block in body if isinstance(block, Chart) and block.categories not in placed):
        fields = (each for series in chart.series for each in (series.field, series.margin) if each)
        tables += [Text(chart.title, "aside"), Table([chart.categories, *dict.fromkeys(fields)])]
    return [EndOfPrint(), Text("The figures behind the charts", "heading"), *tables] if tables else []


def section(heading: str, fields: Sequence[Field], if_empty: str = "There are none.") -> list[Block]:
    """A table under its heading."""
    return [Text(heading, "heading"), Table(fields) if len(fields[0].values) else Text(if_empty, "aside")]


def example_sheets(*sheets: tuple[str, str, str, Sequence[Field]]) -> Report:
    """An example workbook, from each sheet's name, title, description and table."""
    return Report(
        [
            Sheet(name, title, [Text(f"Simulated data. {about}", "aside"), Table(fields, frozen=1, is_whole=True)])
            for name, title, about, fields in sheets
        ],
        marked=False,
    )
