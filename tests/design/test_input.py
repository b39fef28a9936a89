import pandas as pd
import pytest

import xlbridge
from tests.support import write_xlsx
from xlbridge import InputError, design_study

LISTS = {"Body": ["steel", "glass", "black & white"], "Size": [1.5, 2], "Lid": ["none", "hinged", "loose", "2"]}
COLUMNS = [
    list(LISTS),
    ["steel", 1.5, "none"],
    ["glass", 2, "hinged"],
    ["black & white", None, "loose"],
    [None, None, 2],
]
LONG = [[name, level] for name, levels in LISTS.items() for level in levels]
LAYOUTS = {
    "columns": COLUMNS,
    "titled": [["Kettles"], [], *COLUMNS, [], ["From the meeting in May"]],
    "dashes": [[cell or "-" for cell in row] for row in COLUMNS],
    "numbered": [[number or "Level", *row] for number, row in enumerate(COLUMNS)],
    "rows": [
        ["Attribute", "Level 1", "Level 2", "Level 3", "Level 4"],
        *([name, *each] for name, each in LISTS.items()),
    ],
    "long": [["属性", "水準"], *LONG],
    "long, named once": [
        ["Factor", "Level"],
        *([name if LISTS[name][0] == each else None, each] for name, each in LONG),
    ],
}


def levels(result):
    return result.levels.groupby("attribute", sort=False)["level"].agg(list).to_dict()


EXPECTED = {name: list(map(str, each)) for name, each in LISTS.items()}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_levels(tmp_path, layout):
    assert levels(design_study(write_xlsx(tmp_path / "a.xlsx", LAYOUTS[layout]))) == EXPECTED


def test_python_takes_dictionaries_and_frames_and_numbers_stay_numbers():
    for data in (LISTS, pd.DataFrame(COLUMNS[1:], columns=COLUMNS[0])):
        result = design_study(data)
        assert levels(result) == EXPECTED and list(result.samples) == ["sample", *LISTS]
        assert set(result.samples.Size) == {1.5, 2}
    assert xlbridge.preview("design", COLUMNS).layout.value == "a column an attribute"


@pytest.mark.parametrize(
    "impossible",
    [
        "Body=black & white & Size=2; Lid=none & Body=glass",
        "black & white & size = 2.0, none & GLASS",
        [{"Body": "black & white", "Size": 2}, "none＆glass"],
    ],
)
def test_impossible_combinations_are_left_out(impossible):
    result = design_study(LISTS, impossible=impossible, samples=14)
    assert result.settings["impossible"] == ["Body=black & white & Size=2", "Lid=none & Body=glass"]
    assert result.samples.query("Body == 'black & white' and Size == 2 or Lid == 'none' and Body == 'glass'").empty


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"samples": 6}, "set --samples to 7 or more"),
        ({"samples": 201}, "from 4 to 200"),
        ({"impossible": "Body=wood & none"}, "'Body=steel', 'Body=glass' or"),
        ({"impossible": "steel & 2"}, "write 'Size=2', or write 'Lid=2'"),
        ({"impossible": "steel"}, "no combination"),
        ({"impossible": "steel & glass"}, "two levels of 'Body'"),
        ({"impossible": "steel & 1.5; steel & Size=2"}, "no sample in which 'Body' is 'steel'"),
        ({"impossible": "steel & 1.5; glass & Size=2; black & white & Size=2"}, "ties 'Body' and 'Size'"),
        ({"adjectives": "a-b,A-B"}, "comes twice"),
    ],
)
def test_what_cannot_be_designed_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        design_study(LISTS, **options)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([["a", "b"], ["red", "x"], ["blue", "y"], ["Red", "z"]], "A4 holds 'Red', which is a level of 'a' already"),
        ([["a", "b"], ["red", "x"], ["blue", "#N/A"]], "B3 holds the error"),
        ([["a", "b"], ["red", "x"], ["blue"]], "fewer than two attributes"),
        ([["a", "A"], ["red", "x"], ["blue", "y"]], "two columns are headed"),
        ([["a", "b"], *([f"x{n}", f"y{n}"] for n in range(21))], "A22 takes 'a' over the limit"),
        ([["a", "b", "c"], ["red", "x", "u"], ["blue", "y", "v"], ["(none)"]], "--keep-rows 4 if it is a level"),
    ],
)
def test_a_bad_table_is_refused_with_its_cell(command, rows, words):
    assert words in command("design", write_xlsx("a.xlsx", rows)).refusal


@pytest.mark.parametrize(("sizes", "rows"), [([2] * 3, 8), ([3] * 4, 18), ([2] * 7, 16), ([4] * 5, 32), ([3, 2], 6)])
def test_the_usual_number_of_samples_is_an_array_with_room_for_tests(sizes, rows):
    result = design_study({f"a{at}": list("wxyz"[:size]) for at, size in enumerate(sizes)})
    assert result.overview[["samples", "orthogonal", "distinct"]].values.tolist() == [[rows, True, rows]]


def test_a_design_that_is_no_array_says_which_sizes_are_and_the_seed_decides_it():
    lists = {name: ["x", "y", "z"] for name in "abcd"}
    result = design_study(lists, samples=12)
    assert "For an orthogonal array, set --samples to 9 or 18." in result.notes
    assert "D-optimal" in result.finding and 0.9 < result.efficiency < 1
    assert result.samples.equals(design_study(lists, samples=12).samples)
    assert not result.samples.equals(design_study(lists, samples=12, seed=1).samples)
