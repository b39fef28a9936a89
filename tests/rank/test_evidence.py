"""What a ranking claims: on files that mislead a naive model, against R's clustered errors, and at every door."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.scenarios.rank import Study
from tests.rank.oracle import effects
from xlbridge import InputError, preview, rank_items
from xlbridge.formats.ranges import Range
from xlbridge.udfs.formulas import evaluate

CASES = Path(__file__).parents[1] / "cases" / "claims"
PROMPTS = CASES / "prompts.csv"


def roles(reading):
    return {column.header: column.role for column in reading.columns}


@pytest.mark.parametrize("model", ["auto", "mixed", "lasso"])
@pytest.mark.parametrize("name", ["equal_items_tastes", "prompts"])
def test_equal_items_have_no_clear_leader(name, model):
    finding = rank_items(CASES / f"{name}.csv", model=model).finding
    assert "could be first too" in finding and "clearly ahead" not in finding


def test_being_shown_first_is_taken_out_unless_the_model_is_plain():
    found, plain = (rank_items(CASES / "shown_first.csv", model=model) for model in ("auto", "plain"))
    assert "Old could be first too" in found.finding and "listed first" in found.finding
    assert found.settings["home"] and effects(found, "home") == pytest.approx([0.8], abs=0.1)
    assert not plain.settings["home"] and any("--home takes it out" in note for note in plain.notes)


def test_a_table_that_lists_the_winner_first_has_no_effect_of_order():
    rows = pd.read_csv(CASES / "shown_first.csv")
    loser = rows.item_b.where(rows.winner == rows.item_a, rows.item_a)
    assert not rank_items(rows.assign(item_a=rows.winner, item_b=loser)).settings["home"]


@pytest.mark.parametrize("name", ["baseball", "icehockey"])
def test_a_real_home_advantage_is_found(reference, name):
    assert "Playing at home has a clear effect" in rank_items(reference / "ranking" / f"{name}.csv").finding


def test_an_item_that_beats_every_other_is_named():
    result = rank_items(CASES / "condorcet.csv")
    assert "B beats A by 80 to 20" in result.finding and "against every other item" in result.finding
    assert result.contradictions[["winner", "loser", "wins", "losses"]].values.tolist() == [["B", "A", 80, 20]]
    assert result.ranking.set_index("item").rank_low["B"] == 1


def test_a_cycle_is_named():
    result = rank_items(CASES / "cycle.csv")
    assert "Paper beats Rock, Rock beats Scissors and Scissors beats Paper" in result.finding
    assert len(result.contradictions) == 3 and result.fit.misfit_p[0] < 1e-9


def test_the_test_of_fit_is_close_to_pearsons():
    rows = pd.DataFrame({"item_a": list("AAABBC"), "item_b": list("BCDCDD"), "wins_a": [62, 55, 71, 60, 52, 58]})
    result = rank_items(rows.assign(wins_b=100 - rows.wins_a))
    shares = result.predict(rows.item_a, rows.item_b)
    pearson = ((rows.wins_a - 100 * shares) ** 2 / (100 * shares * (1 - shares))).sum()
    assert result.fit.misfit_p[0] == pytest.approx(stats.chi2.sf(pearson, 3), rel=0.05)


def test_careless_raters_are_named():
    result = rank_items(CASES / "random_raters.csv")
    patterns = result.raters.set_index("rater").flag.dropna().to_dict()
    assert patterns == {"J10": "random", "J11": "random", "J12": "first"}
    assert all(name in " ".join(result.notes) for name in patterns)


def test_tied_ranks_are_consistent_in_a_chain():
    rank = rank_items(CASES / "chain.csv").ranking["rank"]
    assert rank.tolist() == stats.rankdata(rank, "min").tolist() and rank.is_monotonic_increasing


# From R's binomial glm with sum contrasts: clubSandwich's coef_test(vcov = "CR2") and sandwich's vcovCL(type = "HC0").
def test_errors_clustered_by_uneven_prompts_agree_with_clubsandwich():
    ranking = rank_items(CASES / "uneven_prompts.csv").ranking.sort_values("item")[:3]
    errors, freedom = np.array([0.189231047, 0.161334665, 0.340690695]), [4.17066574, 3.92058090, 3.66314252]
    assert ranking.se_cluster.tolist() == pytest.approx(errors, rel=0.003)
    assert (ranking.high - ranking.ability).tolist() == pytest.approx(errors * stats.t.ppf(0.975, freedom), rel=0.003)


def test_errors_clustered_by_rater_agree_with_sandwich_and_clubsandwich():
    ranking = rank_items(CASES / "equal_items_tastes.csv").ranking.sort_values("item")[:3]
    assert ranking.se_rater.tolist() == pytest.approx([0.234679545, 0.207185752, 0.209674688], abs=1e-7)
    assert ranking.se_cluster.tolist() == pytest.approx([0.234691210, 0.207197341, 0.209668606], rel=1e-4)


def test_a_table_of_traits_does_not_narrow_the_intervals():
    tables = Study(traits=2, by_trait=1.5, taste=0.5).tables(0)
    with_traits, without = (
        rank_items(tables["comparisons"], raters=raters, model="mixed").ranking.set_index("item").loc["i0"]
        for raters in (tables["raters"], None)
    )
    assert with_traits.high - with_traits.low > 0.9 * (without.high - without.low)


def test_a_column_whose_groups_differ_is_a_cluster_in_the_reading():
    found, named = rank_items(PROMPTS), rank_items(PROMPTS, cluster="prompt")
    assert roles(found.reading)["prompt"] == "cluster" and found.settings["cluster"] == "prompt"
    assert not any("Left out" in note for note in (*found.notes, *named.notes))
    pd.testing.assert_frame_equal(found.ranking, named.ranking)
    assert preview("rank", PROMPTS, cluster="prompt") == named.reading
    assert "a cluster if its groups differ" in str(preview("rank", PROMPTS))


@pytest.mark.parametrize("options", [{"cluster": "none"}, {"ignore": "prompt"}])
def test_a_cluster_can_be_refused(options):
    result = rank_items(PROMPTS, **options)
    assert result.settings["cluster"] is None and "M1 ranks first of 2 items, clearly ahead" in result.finding


@pytest.mark.parametrize(("name", "words"), [("scene", "scene"), ("winner", "part of the"), ("lab", "same in every")])
def test_a_column_that_makes_no_groups_is_refused(name, words):
    rows = pd.read_csv(PROMPTS).assign(lab="one")
    for run in (rank_items, lambda *data, **options: preview("rank", *data, **options)):
        with pytest.raises(InputError, match=words):
            run(rows, cluster=name)


def test_a_prompt_that_is_written_once_over_its_rows_clusters_alike():
    rows = pd.read_csv(PROMPTS).sort_values("prompt", kind="stable")
    once = rows.assign(prompt=rows.prompt.mask(rows.prompt.duplicated()))
    pd.testing.assert_frame_equal(rank_items(once).ranking, rank_items(rows).ranking)


def test_groups_do_not_differ_where_one_item_always_wins():
    assert rank_items(pd.read_csv(PROMPTS).assign(winner="M1")).settings["cluster"] is None


def test_two_raters_are_too_few_for_a_population_and_a_note_says_so():
    rows = Study(raters=2, each=200, lead=1.5).tables(0)["comparisons"]
    assert any("With only 2 raters" in note for note in rank_items(rows).notes)
    assert "clearly ahead" in rank_items(rows, ignore="rater").finding


def test_two_crossed_columns_both_cluster():
    random = np.random.default_rng(0)
    prompt, day = random.integers(12, size=(2, 600))
    won = random.logistic(size=600) < random.normal(size=12)[prompt] + random.normal(size=12)[day]
    rows = pd.DataFrame({"winner": np.where(won, "A", "B"), "loser": np.where(won, "B", "A")})
    rows = rows.assign(prompt=[f"P{each}" for each in prompt], day=[f"D{each}" for each in day])
    both, *alone = (rank_items(rows, cluster=name) for name in (None, "prompt", "day"))
    assert both.settings["cluster"] == "prompt, day"
    variances = [each.ranking.se_cluster[0] ** 2 for each in alone]
    assert max(variances) < both.ranking.se_cluster[0] ** 2 < sum(variances)


@pytest.mark.parametrize("cluster", ["prompt", "none"])
def test_the_command_and_the_formula_cluster_as_python_does(command, cluster):
    rows, expected = pd.read_csv(PROMPTS), rank_items(PROMPTS, cluster=cluster)
    assert command("rank", PROMPTS, "--cluster", cluster, "--json").json["finding"] == expected.finding
    header, *lines = evaluate("BT_RANK", [Range([list(rows), *rows.values.tolist()]), *[None] * 5, Range([[cluster]])])
    assert [line[header.index("low")] for line in lines] == pytest.approx(expected.ranking.low.tolist())


def test_a_lead_is_clear_though_the_intervals_overlap(reference):
    path = reference / "ranking" / "tone_mapping.csv"
    these_scenes, any_scenes = rank_items(path, cluster="none"), rank_items(path)
    assert these_scenes.finding.startswith("irawan05 ranks first of 7 items, clearly ahead")
    assert these_scenes.ranking.low[0] < these_scenes.ranking.high[1]
    assert any_scenes.settings["cluster"] == "scene" and any_scenes.ranking.rank_low.tolist()[-1] == 7
