"""Exports of survey tools. The layouts follow public examples of each; the answers are made up."""

import pytest

from tests.support import column, write_csv, write_xlsx
from xlbridge.formats.ranges import Range
from xlbridge.udfs.formulas import evaluate

KETTLES = ["Kettle A", "Kettle B", "Kettle C"]
ANSWERS = [[1, 5, 3], [1, 4, 3], [2, 5, None], [1, 5, 2]]
COUNTS = [[3, 1, 0, 0, 0], [0, 0, 0, 1, 3], [0, 1, 2, 0, 0]]
LIKERT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
JAPANESE = ["悪い", "やや悪い", "普通", "やや良い", "良い"]
QUESTION = "It looks luxurious"
WHEN = "2026-05-01 10:00:00"


def google(rows):
    header = [
        "Timestamp",
        "Email Address",
        "Your year",
        *(f"{QUESTION} [{each}]" for each in KETTLES),
        "Anything else?",
    ]
    return [header, *([WHEN, "same@example.org", 2, *row, "no"] for row in rows)]


def microsoft(rows):
    header = ["ID", "Start time", "Completion time", "Email", "Name", "How old are you?", *KETTLES, "Why?"]
    return [header, *([n, WHEN, WHEN, "anonymous", None, 20 + n, *row, f"reason {n}"] for n, row in enumerate(rows, 1))]


def qualtrics(rows, with_json=True):
    ids = ["StartDate", "EndDate", "Status", "Progress", "Duration (in seconds)", "Finished", "ResponseId"]
    texts = ["Start Date", "End Date", "Response Type", "Progress", "Duration (in seconds)", "Finished", "Response ID"]
    ids, texts = [*ids, "Q1_1", "Q1_2", "Q1_3", "Q2"], [*texts, *(f"{QUESTION} - {each}" for each in KETTLES), "Gender"]
    extra = [[f'{{"ImportId":"{name}"}}' for name in ids]] * with_json
    return [ids, texts, *extra, *([WHEN, WHEN, 0, 100, 5, 1, f"R_{n}", *row, 2] for n, row in enumerate(rows))]


def surveymonkey(rows):
    upper = ["Respondent ID", "Collector ID", "Start Date", "End Date", "IP Address", QUESTION, None, None, "Your year"]
    lower = [*[None] * 5, *KETTLES, "Response"]
    return [upper, lower, *([11_400_000_000 + n, 4000, WHEN, WHEN, None, *row, 2] for n, row in enumerate(rows))]


def limesurvey(rows):
    header = ["id", "submitdate", "lastpage", "startlanguage", "seed", *(f"Q1[{each}]" for each in KETTLES)]
    return [header, *([n, WHEN, 1, "en", 12345 + n, *row] for n, row in enumerate(rows, 1))]


def plain(rows):
    return [
        ["sample", "r1", "r2", "r3", "r4"],
        *([name, *row] for name, row in zip(KETTLES, zip(*rows, strict=True), strict=True)),
    ]


def long(rows):
    cells = ([name, n, answer] for n, row in enumerate(rows) for name, answer in zip(KETTLES, row, strict=True))
    return [["sample", "rater", "rating"], *cells]


TOOLS = [google, microsoft, qualtrics, lambda rows: qualtrics(rows, False), surveymonkey, limesurvey, plain, long]
WORDINGS = {
    "numbers": ([1, 2, 3, 4, 5], []),
    "words": (LIKERT, ["--levels", ",".join(LIKERT).lower()]),
    "words as the scale": (JAPANESE, ["--scale", ",".join(JAPANESE)]),
    "numbered words": (["1 - not at all", 2, "3 (so-so)", "４．やや", "very (5)"], []),
}


def worded(words):
    return [[answer and words[answer - 1] for answer in row] for row in ANSWERS]


def counts(result):
    return [[row[str(point)] for point in range(1, 6)] for row in result["tables"]["frequencies"]]


@pytest.mark.parametrize("write", [write_csv, write_xlsx])
@pytest.mark.parametrize("wording", WORDINGS)
@pytest.mark.parametrize("tool", TOOLS)
def test_every_export_gives_the_same_counts(command, tool, wording, write):
    words, options = WORDINGS[wording]
    result = command(
        "classes", write("in.csv" if write is write_csv else "in.xlsx", tool(worded(words))), "--json", *options
    ).json
    assert (column(result, "classes", "sample"), counts(result)) == (KETTLES, COUNTS)


@pytest.mark.parametrize("tool", TOOLS)
def test_words_need_their_order_and_an_unknown_one_is_named(command, tool):
    write_csv("in.csv", tool(worded(LIKERT)))
    refusal = command("classes", "in.csv").refusal
    assert "--levels" in refusal and "'Strongly disagree'" in refusal
    assert (
        "holds 'Agree'" in command("classes", "in.csv", "--levels", ",".join(LIKERT).replace(",Agree", ",Yes")).refusal
    )


@pytest.mark.parametrize("tool", TOOLS)
def test_a_bad_answer_in_an_export_is_named(command, tool):
    for bad in (9, "3 or 4"):
        assert str(bad) in command("classes", write_csv("in.csv", tool([*ANSWERS[:3], [1, bad, 2]]))).refusal


def test_limesurveys_answer_codes_are_read_only_in_an_export(command):
    rows = worded(["A1", "A2", "A3", "AO04", "AO05"])
    assert counts(command("classes", write_csv("a.csv", limesurvey(rows)), "--json").json) == COUNTS
    assert command("classes", write_csv("b.csv", plain(rows))).refusal


def test_an_answer_called_none_is_an_answer_when_it_is_a_level(command):
    words = ["None", "Little", "Some", "Much", "Total"]
    assert (
        counts(
            command("classes", write_csv("in.csv", google(worded(words))), "--json", "--levels", ",".join(words)).json
        )
        == COUNTS
    )


@pytest.mark.parametrize(
    ("header", "options", "samples", "adjectives"),
    [
        ("How {a} is it? [{s}]", [], KETTLES[:2], ["How warm is it?", "How dull is it?"]),
        ("{s} [{a}]", [], KETTLES[:2], ["warm", "dull"]),
        ("{s} [{a}]", ["--grid-rows", "samples"], ["warm", "dull"], KETTLES[:2]),
    ],
)
def test_several_grids_give_several_adjectives(command, header, options, samples, adjectives):
    names = [header.format(s=sample, a=adjective) for sample in KETTLES[:2] for adjective in ("warm", "dull")]
    result = command(
        "classes", write_csv("in.csv", [["Timestamp", *names], [WHEN, 1, 2, 4, 5]]), "--json", *options
    ).json
    assert column(result, "classes", "sample") == samples * 2
    assert column(result, "classes", "adjective")[::2] == adjectives
    assert column(result, "classes", "mean") == ([1, 2, 4, 5] if options else [1, 4, 2, 5])


@pytest.mark.parametrize("wording", WORDINGS)
def test_formulas_read_worded_answers_too(wording):
    words, options = WORDINGS[wording]
    ratings = Range(list(zip(*worded(words), strict=True)))
    assert evaluate("VPRS_CLASS", [ratings, None, Range([[options[1] if options else 5]])]) == [[1], [3], [0]]


def beside(table, *columns):
    """The table with more columns, each given as its header cells and then one answer for all."""
    return [[*row, *(cells[min(at, len(cells) - 1)] for cells in columns)] for at, row in enumerate(table)]


def form(start, names, first):
    return [[*start, *names], *([*first, *row] for row in ANSWERS)]


def qualtrics_with(*columns):
    return beside(qualtrics(ANSWERS, False), *columns)


GRID = [f"{QUESTION} [{each}]" for each in KETTLES]
REAL_FORMS = {
    "a grid without its timestamps": form([], GRID, []),
    "a Google quiz": form(["Timestamp", "Score"], GRID, [WHEN, "0 / 0"]),
    "a Google quiz as CSV": beside(
        form(["Timestamp", "Total score"], KETTLES, [WHEN, "1.00 / 1"]),
        *([f"{each} [{what}]", mark] for each in KETTLES for what, mark in (("Score", "-- / 0"), ("Feedback", None))),
    ),
    "a Microsoft quiz": beside(microsoft(ANSWERS), ["Total points", 3], *([f"Points - {each}", 1] for each in KETTLES)),
    "Google in Spanish": form(["Marca temporal"], KETTLES, ["1/05/2026 10:00:00"]),
    "Microsoft in German": form(["ID", "Startzeit", "Fertigstellungszeit"], KETTLES, [1, *["1.5.26 10:00:00"] * 2]),
    "Microsoft's question and row": form(["Start time"], [f"{QUESTION}.{each}" for each in KETTLES], [WHEN]),
    "a question called Rating": beside(google(ANSWERS), ["Rating", 4]),
    "another question on the scale": beside(microsoft(ANSWERS), ["Which year are you in?", 2]),
    "many yes-or-no questions": beside(microsoft(ANSWERS), *([f"Do you {verb}", "Yes"] for verb in "abcd")),
    "Qualtrics timers": qualtrics_with(
        ["Q3_First Click", "Timing - First Click", 1.2], ["Q3_Click Count", "Timing - Click Count", 3]
    ),
    "Qualtrics display order": qualtrics_with(
        *([f"Q1_DO_{n}", f"{QUESTION} - Display Order - {n}", n] for n in (1, 2))
    ),
    "Qualtrics choice with Other": qualtrics_with(
        ["Q3", "Job - Selected Choice", 2], ["Q3_4_TEXT", "Job - Other - Text", None]
    ),
    "Qualtrics with its own ids": [
        ["StartDate", "lux_1", "lux_2", "lux_3"],
        *form(["Start Date"], [f"cheap - luxurious - {each}" for each in KETTLES], [WHEN]),
    ],
    "SurveyMonkey tick boxes": beside(surveymonkey(ANSWERS), ["Which do you own?", "Pot", 1, None], [None, "Pan", 2]),
    "SurveyMonkey comments": beside(
        [row[:-1] for row in surveymonkey(ANSWERS)], [None, "Other (please specify)", "ok"]
    ),
    "LimeSurvey codes and texts": form(
        ["id. Response ID"], [f"Q1[SQ00{at}]. {name}" for at, name in enumerate(GRID)], [7]
    ),
}


@pytest.mark.parametrize("name", REAL_FORMS)
def test_what_else_a_form_holds_is_no_rating(command, name):
    result = command("classes", write_csv("in.csv", REAL_FORMS[name]), "--json").json
    assert (column(result, "classes", "sample"), counts(result)) == (KETTLES, COUNTS)


@pytest.mark.parametrize(
    ("names", "samples"),
    [
        (["warm", "dull", "warm", "dull"], ["1", "2"]),
        (["How is it? [warm]", "How is it? [dull]"] * 2, ["1", "2"]),
        (["warm", "dull", "warm2", "dull2"], ["1", "2"]),
        ([f"{sample}: {adjective}" for sample in KETTLES[:2] for adjective in ("warm", "dull")], KETTLES[:2]),
    ],
)
def test_questions_that_repeat_form_grids(command, names, samples):
    result = command("classes", write_csv("in.csv", [["Timestamp", *names], [WHEN, 1, 2, 4, 5]]), "--json").json
    found = [(row["adjective"], row["sample"], row["mean"]) for row in result["tables"]["classes"]]
    assert found == list(zip(["warm", "warm", "dull", "dull"], samples * 2, [1, 4, 2, 5], strict=True))


@pytest.mark.parametrize("names", [["warm", "dull"], ["It is [warm]", "It is [dull]"]])
def test_a_form_may_be_filled_in_once_for_each_sample(command, names):
    table = [["Timestamp", "Sample", *names], [WHEN, "A", 1, 5], [WHEN, "B", 3, 3], [WHEN, "A", 2, 4]]
    result = command("classes", write_csv("in.csv", table), "--json").json
    found = [(row["adjective"], row["sample"], row["mean"]) for row in result["tables"]["classes"]]
    assert found == [("warm", "A", 1.5), ("warm", "B", 3), ("dull", "A", 4.5), ("dull", "B", 3)]


def test_answers_may_hold_commas_or_no_opinion(command):
    words = ["No, never", "Rarely", "Sometimes", "Often", "Yes, always"]
    write_csv("in.csv", google([*worded(words), ["Don't know", "Not applicable", None]]))
    levels = ",".join(word.replace(",", "") for word in words)
    assert counts(command("classes", "in.csv", "--json", "--levels", levels).json) == COUNTS


def test_a_log_beside_the_ratings_is_no_survey(command):
    book = write_xlsx("in.xlsx", plain(ANSWERS), Log=[["When", "What"], [WHEN, "typed in"], [WHEN, "checked"]])
    assert counts(command("classes", book, "--json").json) == COUNTS
