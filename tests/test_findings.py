"""What results say: messages that can be translated, each scale's key, and words that the result does not import."""

import ast
import gettext
import subprocess
import sys
from pathlib import Path
from string import Formatter

import numpy as np
import pytest

import xlbridge
from xlbridge.catalog import ANALYSES
from xlbridge.core import messages
from xlbridge.core.messages import Message, say
from xlbridge.core.text import listed
from xlbridge.report.model import Table, Text

ROOT = Path(__file__).parents[1]
KANSEI = ROOT / "workbooks" / "kansei.xlsx"
QUICK = {
    "classes": {"resamples": 0, "method": "all"},
    "rules": {"shuffles": 99},
    "kansei": {"resamples": 0, "shuffles": 99},
    "rank": {"jobs": 1},
    "plan": {"n_items": 6, "covariates": 1, "repeats": 1, "rater_share": 0.5, "pair_share": 0.5},
    "quantile": {"resamples": 0},
    "prereq": {},
}


def example_result(command):
    analysis = ANALYSES[command]
    if not analysis.example:
        return analysis.run(**QUICK[command])
    return analysis.run(ROOT / "workbooks" / f"{command}.xlsx", **analysis.example.options, **QUICK[command])


def test_each_template_is_a_literal_whose_placeholders_are_given():
    """This reaches the sentences that no other test's data does."""
    for path in (ROOT / "xlbridge" / "analyses").rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if not (isinstance(call, ast.Call) and getattr(call.func, "id", "") in ("say", "say_counted")):
                continue
            place, templates = f"{path}:{call.lineno}", call.args[:2]
            assert all(isinstance(template, ast.Constant) for template in templates), place
            fields = {field for each in templates for _, field, _, _ in Formatter().parse(each.value) if field}
            named = {field for field in fields if not field.startswith("--")}
            if call.func.id == "say_counted":
                named.discard("n")
            assert named == {keyword.arg for keyword in call.keywords}, place


class Marked(gettext.NullTranslations):
    """A language that is English between guillemets."""

    def gettext(self, message):
        return f"«{message}»"

    def ngettext(self, singular, plural, n):
        return f"«{plural}»"


@pytest.mark.parametrize("command", QUICK)
def test_the_sheets_are_translated_and_the_tables_are_not(command):
    english = example_result(command).to_dict()
    token = messages._catalog.set(Marked())
    try:
        result = example_result(command)
        translated, sheets = result.to_dict(), result.report().sheets
    finally:
        messages._catalog.reset(token)
    assert translated["tables"] == english["tables"]
    assert isinstance(result.finding, Message) and result.finding.startswith("«")
    assert sheets[0].name.startswith("«")
    for sheet in sheets:
        assert all(
            block.text.startswith("«") for block in sheet.blocks if isinstance(block, Text) and block.style == "finding"
        )
    assert any(
        field.header.startswith("«") for block in sheets[0].blocks if isinstance(block, Table) for field in block.fields
    )


def test_a_list_keeps_the_options_that_its_items_name():
    both = listed([say("raise {--budget}"), "wait", say("lower {--bins}")], joiner="or")
    assert both == "raise --budget, wait or lower --bins"
    assert [setting.option for setting in both.settings] == ["budget", "bins"]


def test_the_key_has_the_scales_own_ends():
    ratings = np.array([[-3, -3, -2, -3], [3, 3, 2, 3]])
    assert "(-3 = plain, 3 = showy)" in xlbridge.decision_classes(ratings, scale="-3..3", poles="plain,showy").finding
    assert (
        "(-3 = plain, 3 = showy)" in xlbridge.decision_classes(ratings[:1], scale="-3..3", poles="plain,showy").finding
    )
    assert " = " not in xlbridge.decision_classes(ratings, scale="-3..3").finding


def test_the_key_is_true_of_reversed_ratings():
    ratings = np.array([[1, 1, 2, 1], [5, 5, 4, 5]])
    result = xlbridge.decision_classes(ratings, poles="plain,showy", reverse="plain")
    assert result.classes["mean"].tolist() == [4.75, 1.25]
    assert "(1 = showy, 5 = plain). 1 is furthest towards plain" in result.finding


def test_each_adjective_has_its_own_key():
    result = xlbridge.kansei_study(KANSEI, "Design", reverse="sporty", **QUICK["kansei"])
    luxury, sport = "(1 = cheap, 5 = luxurious)", "(1 = sporty, 5 = sedate)"
    assert luxury in result.finding and sport in result.finding and luxury in result.classed.finding
    sheets = {sheet.name: sheet.blocks for sheet in result.report().sheets}
    assert luxury in sheets["1 cheap-luxurious"][0].text and sport in sheets["2 sedate-sporty"][0].text
    charted = " ".join(block.text for block in sheets["Class charts"] if isinstance(block, Text))
    assert sport in charted and "(1 = stern, 5 = gentle)" in charted


def test_a_result_imports_neither_its_words_nor_its_tables():
    """Kansei's result is left out, as it builds on the public modules of classes and rules."""
    results = ", ".join(f"xlbridge.analyses.{command}.result" for command in QUICK if command != "kansei")
    code = f"import sys, {results}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, check=True, capture_output=True, text=True
    ).stdout.split()
    of_analyses = [name for name in loaded if name.startswith("xlbridge.analyses.")]
    assert [name for name in of_analyses if name.endswith((".findings", ".tables", ".report"))] == []
