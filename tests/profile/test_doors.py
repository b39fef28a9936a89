"""Profiles as users meet them: layouts, options, the command and the sheets."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from benchmarks.scenarios import profile as simulated
from tests.strictness import check_package
from tests.support import column, write_csv
from xlbridge import InputError, sd_profile
from xlbridge.analyses.profile.formulas import profile_means
from xlbridge.core.errors import Question
from xlbridge.formats.ranges import Range

EXAMPLE = Path(__file__).parents[2] / "workbooks" / "profile.xlsx"
PAIRS = ["cold-warm", "old-new", "安い－高級な", "hard-soft"]
RATINGS = simulated.usual(np.random.default_rng(0), raters=8, samples=8, adjectives=4, factors=1)
STUDY = simulated.table(RATINGS, gender=list("FMFMFMFM")).set_axis(["rater", "gender", "sample", *PAIRS], axis=1)
LONG = STUDY.melt(["rater", "gender", "sample"], var_name="adjective", value_name="rating")
MEANS = STUDY.groupby("sample")[PAIRS].mean()


def workbook(path, column):
    """A sheet for each value of a column. Each has its rows in an order of its own."""
    with pd.ExcelWriter(path) as writer:
        for at, (name, rows) in enumerate(STUDY.groupby(column)):
            rows.drop(columns=column).sample(frac=1, random_state=at).to_excel(writer, sheet_name=name, index=False)
    return path


def ordered(table):
    return table.sort_values(
        [name for name in table if name in ("segment", "sample", "adjective", "rater")]
    ).reset_index(drop=True)


def raters_across():
    """With a row that has their genders."""
    wide = LONG.pivot(index=["sample", "adjective"], columns="rater", values="rating").reset_index()
    return [list(wide), ["gender", None, *"FMFMFMFM"], *wide.to_numpy().tolist()]


LAYOUTS = {
    "long": lambda folder: (LONG.sample(frac=1, random_state=0), {}),
    "a sheet a sample": lambda folder: (workbook(folder / "a.xlsx", "sample"), {"sheets": "samples"}),
    "a sheet a rater": lambda folder: (workbook(folder / "a.xlsx", "rater"), {"sheets": "raters"}),
    "raters in columns": lambda folder: (write_csv(folder / "a.csv", raters_across()), {}),
    "gender written once": lambda folder: (STUDY.assign(gender=STUDY.gender.where(STUDY["sample"] == "S2")), {}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_tables(tmp_path, layout):
    data, options = LAYOUTS[layout](tmp_path)
    found = sd_profile(data, scale=7, by="gender", exclude_raters="r3", **options)
    expected = sd_profile(STUDY, scale=7, by="gender", exclude_raters=["R3"])
    for name in ("means", "adjectives", "raters", "segments"):
        pd.testing.assert_frame_equal(ordered(getattr(found, name)), ordered(getattr(expected, name)))


@pytest.mark.parametrize(
    "means",
    [
        MEANS,
        MEANS.set_axis(["CocoaA", "MilkA", "Vanilla", "Caramel"], axis=1).reset_index(),
        MEANS.T.rename_axis("adjective").reset_index(),
        MEANS.reset_index().melt("sample", var_name="adjective", value_name="mean"),
    ],
    ids=["index", "plain names", "adjectives down", "long"],
)
def test_a_table_of_means_gives_the_factors_of_its_ratings_and_claims_no_test(means):
    found, expected = sd_profile(means, scale=7, factors=2), sd_profile(STUDY, scale=7, factors=2)
    assert list(found.map.score) == pytest.approx(list(expected.map.score))
    assert found.means[["n", "sd", "low", "high"]].isna().all(axis=None) and found.raters.empty
    assert found.adjectives.discriminates.isna().all() and "no test" in found.finding


def marks(*headers, corner="Sample"):
    return [[corner, *headers], *(MEANS.round(1).reset_index().to_numpy().tolist())]


@pytest.mark.parametrize(
    "names",
    [
        ("Ann", "Bob", "Clive", "Dev"),
        ("田中", "佐藤", "はな", "ゆうた"),
        ("A", "B", "C", "D"),
        ("Q1", "Q2", "Q3", "Q4"),
    ],
)
def test_decimals_that_may_be_marks_or_means_are_asked_about(names):
    with pytest.raises(Question, match="an adjective or a rater"):
        sd_profile(marks(*names), scale=7)
    for answer in ({"across": "raters"}, {"raters_in": "columns"}):
        found = sd_profile(marks(*names), scale=7, **answer).means
        assert list(found["mean"]) == pytest.approx(list(MEANS.round(1).mean(axis=1))) and set(found.n) == {4}
    assert set(sd_profile(marks(*names), scale=7, across="adjectives").means.adjective) == set(names)


@pytest.mark.parametrize(
    "rows",
    [
        marks("Sweetness", "Acidity", "Vanilla", "Caramel"),
        marks("甘い", "苦い", "香り", "こく"),
        [["Mean ratings of the panel"], [], *marks("Cocoa", "Milk", "Vanilla", "Caramel")],
        list(map(list, zip(*marks("Sweetness", "Acidity", "Vanilla", "Caramel", corner=None), strict=True))),
    ],
    ids=["qualities", "Japanese", "a title", "qualities down"],
)
def test_decimals_are_means_where_the_labels_say_so(tmp_path, rows):
    found = sd_profile(write_csv(tmp_path / "a.csv", rows), scale=7).means
    assert list(found["mean"]) == pytest.approx(list(MEANS.round(1).to_numpy().ravel()))


def test_rows_that_repeat_are_refused_with_a_remedy_that_works():
    nameless = STUDY.drop(columns=["rater", "gender"]).set_axis(["sample", "afraid", "angry", "calm", "sad"], axis=1)
    with pytest.raises(InputError, match=r"adjectives.* if each row is one person's"):
        sd_profile(nameless, scale=7)
    found = sd_profile(nameless, scale=7, across="adjectives").means
    assert list(found["mean"]) == pytest.approx(list(MEANS.to_numpy().ravel()))
    with pytest.raises(InputError, match="a column headed Session"):
        sd_profile(pd.concat([STUDY, STUDY], ignore_index=True), scale=7)
    twice = pd.concat([STUDY.assign(Session=1), STUDY.assign(Session=2)], ignore_index=True)
    assert set(sd_profile(twice, scale=7).means.n) == {16}


def test_a_formula_can_say_what_the_columns_are():
    rows = profile_means(Range(marks("Ann", "Bob", "Cho", "Dev")), scale=7, across="raters")
    assert [row[1] for row in rows] == ["mean", *map(pytest.approx, MEANS.round(1).mean(axis=1))]


def test_excluding_raters_is_the_same_as_deleting_their_rows():
    found = sd_profile(EXAMPLE, scale=7, exclude_raters="flagged,R01")
    rows = pd.read_excel(EXAMPLE, header=2, engine="openpyxl")
    expected = sd_profile(rows[~rows.Rater.isin(["R01", "R05", "R12", "R17"])], scale=7)
    for name in ("means", "adjectives", "loadings", "map"):
        pd.testing.assert_frame_equal(getattr(found, name), getattr(expected, name))
    assert (
        list(found.raters.rater[found.raters.excluded])
        == found.settings["exclude_raters"]
        == ["R01", "R05", "R12", "R17"]
    )
    assert not any("still count" in said for said in (found.finding, *found.notes))


def test_the_example_gives_what_was_planted(command):
    result = command("profile", EXAMPLE, "--scale", 7, "--by", "Age", "--json").json
    flags = {row["rater"]: row["flag"] for row in result["tables"]["raters"] if row["flag"]}
    assert flags == {"R05": "never varies", "R12": "reversed", "R17": "random"}
    assert set(column(result, "means", "n")) == {30} and sum(column(result, "factors", "kept")) == 3
    assert column(result, "adjectives", "discriminates") == [True] * 11 + [False]
    differing = [(row["sample"], row["adjective"]) for row in result["tables"]["differences"] if row["differs"]]
    assert differing == [("Aspen", "cheap-luxurious")]


def test_many_ages_are_cut_into_bands_and_an_unknown_age_is_in_none():
    ages = [*range(20, 38), np.nan]
    ratings = simulated.usual(np.random.default_rng(0), raters=19, samples=4, adjectives=2)
    result = sd_profile(simulated.table(ratings, age=ages), scale=7, by="age")
    assert list(result.segments.segment.unique()) == ["20 to 25", "26 to 31", "32 to 37"]
    assert set(result.segments.n) == {6} and set(result.means.n) == {19}
    assert "1 person has no 'age', and so is in no segment." in result.notes


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (STUDY, {"scale": 5}, "off the scale of 1 to 5"),
        (STUDY, {"factors": 5}, "at most 4 factors"),
        (STUDY[STUDY["sample"] < "S2"], {"factors": 1}, "need 3 samples"),
        (STUDY, {"exclude_raters": "R9"}, "'R9', who is not one of the raters"),
        (STUDY, {"exclude_raters": list(STUDY.rater.unique())}, "leaves no rater"),
        (MEANS, {"exclude_raters": "flagged"}, "needs to know who the raters are"),
        (STUDY, {"by": "sex"}, "No column is headed 'sex'"),
        (STUDY, {"by": "sample"}, "describes the raters"),
        (STUDY.assign(gender="F"), {"by": "gender"}, "has 1 value"),
        (
            STUDY.assign(gender=["M", *STUDY.gender[1:]]),
            {"by": "gender"},
            "Row 2, column 'gender' holds 'F', but row 1",
        ),
    ],
)
def test_bad_input_is_refused_with_its_cause(data, options, message):
    with pytest.raises(InputError, match=message):
        sd_profile(data, **{"scale": 7, **options})


@pytest.mark.parametrize(
    "data",
    [
        STUDY[STUDY["sample"] == "S0"],
        STUDY[STUDY.rater == "R0"],
        STUDY.assign(**dict.fromkeys(PAIRS, 4)),
        STUDY.assign(**{"old-new": np.nan}),
        STUDY.assign(**dict.fromkeys(PAIRS, STUDY["old-new"])),
        LONG[(LONG["sample"] != "S1") | (LONG.adjective != "old-new")],
        RATINGS[:, :, 0].T,
        MEANS,
    ],
    ids=["one sample", "one rater", "all 4", "an empty adjective", "copies", "a mean lacking", "array", "means"],
)
def test_a_thin_study_still_gives_valid_sheets(tmp_path, data):
    result = sd_profile(data, scale=7)
    check_package(result.report().save(tmp_path / "r.xlsx"))
    assert list(result.to_dict()["tables"]) == ["means", "adjectives", "factors", "loadings", "map", "raters"]


def test_the_charts_are_bound_to_cells_and_have_each_pairs_words_on_either_side(tmp_path):
    result = sd_profile(STUDY[STUDY["sample"] < "S5"], scale=7, factors=2, high="old")
    book = openpyxl.load_workbook(result.report().save(tmp_path / "r.xlsx"))

    def cells(reference):
        sheet, _, place = reference.f.rpartition("!")
        found = book[sheet.strip("'")][place.replace("$", "")]
        return [row[0].value for row in found] if isinstance(found, tuple) else [found.value]

    def captions(chart):
        labelled = (each for each in chart.series if each.dLbls)
        return {cells(each.tx.strRef)[0]: (cells(each.xVal.numRef)[0], cells(each.yVal.numRef)[0]) for each in labelled}

    (profile,), (drawn_map,) = book["Profile"]._charts, book["Map"]._charts
    assert cells(profile.series[1].xVal.numRef) == pytest.approx(list(MEANS.loc["S1"]))
    assert captions(profile) == {
        **{"cold": (1, 4), "new": (1, 3), "安い": (1, 2), "hard": (1, 1)},
        **{"warm": (7, 4), "old": (7, 3), "高級な": (7, 2), "soft": (7, 1)},
    }
    scores = result.map.pivot(index="sample", columns="factor", values="score")
    assert captions(drawn_map) == {name: pytest.approx(tuple(own)) for name, own in scores.iterrows()}
