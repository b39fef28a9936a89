"""Trees that can be read."""

import re

import numpy as np
import pandas as pd
import pytest

from xlbridge import quantile_tree
from xlbridge.report.layout import column_widths
from xlbridge.report.model import Diagram, Text


@pytest.fixture(scope="module")
def deep():
    random = np.random.default_rng(0)
    x, town = random.uniform(0, 100, 1500).round(1), random.integers(30, size=1500)
    y = 40 * np.sin(x / 8) + 15 * (town % 5) + random.normal(size=1500)
    x[random.random(1500) < 0.1] = np.nan
    table = pd.DataFrame({"a_rather_long_header_of_a_number": x, "town": [f"Township{at}" for at in town], "y": y})
    return table, quantile_tree(table, "y", tau=0.5, resamples=0, cluster="none")


def meets(table, condition):
    name = table.columns[0]
    query = re.sub(r"in \{(.*?)\}", lambda found: f"in {found[1].split(', ')}", condition)
    query = re.sub(r" = (\w+)", r" == '\1'", query).replace("or missing", f"or {name}.isna()")
    return table.query(query.replace(" is missing", ".isna()").replace(" is not missing", ".notna()"))


def test_a_merged_condition_picks_the_rows_of_its_node_and_says_nothing_twice(deep):
    table, result = deep
    assert result.nodes.node.max() > 64
    for node in result.nodes.query("node > 1").itertuples():
        assert len(meets(table, node.condition)) == node.n, node.condition
        assert max(map(node.condition.count, ("town", " <= ", " > ", "missing"))) <= 1


def test_a_deep_tree_is_drawn_whole_in_parts_that_fit_a_page(deep):
    def boxes(box):
        return [box, *(each for child in box.children for each in boxes(child))]

    _, result = deep
    sheets = {sheet.name: sheet for sheet in result.report().sheets}
    blocks = sheets["Quantile trees"].blocks
    parts = [boxes(block.root) for block in blocks if isinstance(block, Diagram)]
    drawn = [box for part in parts for box in part if not box.title.startswith("Branch")]
    sizes = [int(box.detail.split("= ")[1][:-1].replace(",", "")) for box in drawn]
    assert sorted(sizes) == sorted(result.nodes.n) and max(map(len, parts)) <= 15
    assert max(sum(column_widths(sheets[name])) for name in ("Quantile", "Quantile trees")) <= 125
    lists = [block.text for block in blocks if isinstance(block, Text)]
    shortened = [box.title for box in drawn if box.title.endswith("more}")]
    assert shortened and max(len(box.title) for box in drawn) < 64
    for title in shortened:
        full = next(text for text in lists if text.startswith(f"{title} means "))
        assert full.count("Township") == 2 + int(title.split()[-2])
