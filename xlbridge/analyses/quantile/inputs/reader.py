"""The input of a quantile model: from a source to checked observations."""

from collections.abc import Sequence
from functools import partial

from xlbridge.analyses.quantile.declaration import PREDICT, RESPONSE
from xlbridge.analyses.quantile.inputs.observations import Observations, observe
from xlbridge.analyses.quantile.maths.models import all_terms
from xlbridge.analyses.quantile.maths.resampling import MOST_DESIGN_CELLS, MOST_TERMS, linear_is_feasible
from xlbridge.core.errors import InputError
from xlbridge.core.text import counted, listed, quoted
from xlbridge.formats.source import Source
from xlbridge.tables import naming
from xlbridge.tables.cells import NUMBER
from xlbridge.tables.first_row import without_repeated_headers
from xlbridge.tables.table import Table

FEWEST_ROWS_OF_A_TREE = 20  # two leaves


def read(
    source: Source, response: str, predictors: Sequence[str] | None, coded: Sequence[str], predict: object, model: str
) -> tuple[Observations, Table | None]:
    """The observations, and the rows to predict."""
    new_rows = source.second_table(predict, PREDICT.flag)
    table = source.table(partial(fits, response=response), f"a column of numbers headed {quoted(response)}")
    if table.roles:
        raise InputError("--column is not used here; name the columns with --response and --predictors")
    found = observe(without_repeated_headers(table), response, predictors, coded, complete_rows=model == "linear")
    _check_size(found, model)
    return found, new_rows


def no_response(source: Source, predict: object) -> InputError:
    source.second_table(predict, PREDICT.flag)
    names = [quoted(name) for table in source.tables(_has_numbers, "columns of numbers") for name in _numeric(table)]
    choices = f"one of {listed(list(dict.fromkeys(names)), 30, 'or')}" if names else "the header of a column of numbers"
    return source.origin.error(f"the column to explain is not named; give {RESPONSE.flag} {choices}")


def _has_numbers(table: Table) -> bool:
    return bool(_numeric(table))


def _numeric(table: Table) -> list[str]:
    columns = naming.named_columns(table).items()
    return [name for name, column in columns if column.cells.count(NUMBER) and not column.is_text]


def fits(table: Table, response: str) -> bool:
    columns = naming.named_columns(table)
    return any(columns[name].cells.count(NUMBER) for name in naming.matches(columns, response))


def _check_size(data: Observations, model: str) -> None:
    rows, terms, error = len(data.response), len(all_terms(data.predictors)), data.origin.error
    if model == "tree" and rows < FEWEST_ROWS_OF_A_TREE:
        raise error(
            f"a tree needs at least {FEWEST_ROWS_OF_A_TREE} rows with a response, and {rows} is too few; "
            "give more rows, or set --model to linear"
        )
    if model == "tree" and not data.variables:
        raise error(f"no column is left to explain {quoted(data.response_name)}; give predictors that vary")
    if model == "linear" and rows <= terms + 1:
        raise error(
            f"{counted(rows, 'row is', 'rows are')} too few for a linear model of {counted(terms + 1, 'term')}; "
            "give more rows than terms, or list fewer in --predictors"
        )
    if model == "linear" and not linear_is_feasible(data.predictors, rows):
        raise error(
            f"a linear model of {terms:,} terms and {rows:,} rows is over the limit of {MOST_TERMS} terms and "
            f"{MOST_DESIGN_CELLS:,} values; list fewer in --predictors, or set --model to tree"
        )
