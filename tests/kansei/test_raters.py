"""Factors, segments, sittings and raters who are left out."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.panels import names, table
from benchmarks.scenarios.kansei import factored, segmented
from tests.kansei.test_model import CARS, NEW, RATINGS, study
from tests.kansei.test_study import check_least_squares
from tests.strictness import check_package
from xlbridge import InputError, sd_profile


def with_names(cars):
    return pd.DataFrame({"sample": names(36)} | cars)


def test_the_factors_are_those_of_the_profile(command):
    panels, cars = factored(np.random.default_rng(0), points=1.5)
    table(*panels).to_csv("ratings.csv", index=False)
    with_names(cars).to_csv("cars.csv", index=False)
    found = command(
        "kansei", "ratings.csv", "--factors", "--design", "cars.csv", "--target", "word0", "--json", "--out", "out.xlsx"
    ).json
    check_package("out.xlsx")
    scores = sd_profile(table(*panels)).map.pivot(index="sample", columns="factor", values="score")
    assert found["settings"]["factors"] == scores.shape[1] == 2
    for number, name in enumerate(scores, 1):
        own = [row for row in found["tables"]["quantification"] if row["adjective"] == f"Factor {number}"]
        check_least_squares(own, scores[name], with_names(cars))
    assert "For word0 (Factor 1), the design that is predicted best has Grille = wide." in found["finding"]


def test_how_many_factors():
    assert list(study(factors=1).category_scores) == ["attribute", "value", "Factor 1"]
    assert study(factors=False).settings["factors"] is None
    with pytest.raises(InputError, match="leave out --factors"):
        study(ratings=RATINGS[:36], factors=True)


def test_segments_whose_means_differ_are_mentioned_though_they_respond_alike():
    ratings, cars = segmented(np.random.default_rng(0), (15, 15), points=0)
    first = ratings["age"] == ratings["age"].iloc[0]
    ratings["rating"] = ratings["rating"].where(~first, (ratings["rating"] + 2).clip(upper=5))
    assert any("The segments by 'age' differ" in note for note in study(with_names(cars), ratings, by="age").notes)


def test_each_segment_gets_the_scores_of_its_own_ratings(tmp_path):
    ratings, cars = segmented(np.random.default_rng(0), (15, 15), points=1.5)
    result = study(with_names(cars), ratings, by="age")
    for segment, own in ratings.groupby("age"):
        scores = result.segment_scores[result.segment_scores["segment"] == segment].to_dict("records")
        check_least_squares(scores, own.groupby("sample")["rating"].mean(), with_names(cars))
    assert result.segment_effects.query("differs")[["attribute", "value"]].to_numpy().tolist() == [["Grille", "wide"]]
    assert "respond differently to Grille" in result.finding and len(result.differences)
    check_package(result.report().save(tmp_path / "out.xlsx"))


def test_a_flagged_rater_is_mentioned_and_can_be_left_out():
    spoilt = RATINGS.assign(rater3=3)
    assert any("rater3" in note for note in study(ratings=spoilt).notes)
    one = study(ratings=spoilt, predict=NEW, exclude_raters="flagged")
    other = study(ratings=RATINGS.drop(columns="rater3"), predict=NEW)
    pd.testing.assert_frame_equal(one.predictions, other.predictions)


def test_a_repeated_sitting_narrows_no_interval():
    twice = pd.concat([RATINGS.assign(session=number) for number in (1, 2)], ignore_index=True)
    one, other = (study(CARS, each, predict=NEW).predictions for each in (RATINGS, twice))
    pd.testing.assert_frame_equal(one, other, atol=1e-5)
