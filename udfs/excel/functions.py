"""Every formula of the catalog as an ordinary xlwings function.

The add-in calls these. People who use xlwings' own add-in can import them instead, by giving
`xlbridge.udfs.excel.functions` as a UDF module.
"""

import inspect
from collections.abc import Callable
from typing import Any

import xlwings as xw

from xlbridge.core.declarations import Formula
from xlbridge.core.errors import sentence
from xlbridge.core.messages import say
from xlbridge.tables.cells import ErrorValue
from xlbridge.udfs.excel import values
from xlbridge.udfs.formulas import FORMULAS, evaluate
from xlbridge.udfs.guide import argument_help


def _function(formula: Formula) -> Callable[..., Any]:
    arguments = list(zip(formula.argument_names, formula.arguments, strict=True))

    def function(*given: Any) -> list[list[Any]]:
        try:
            # An empty cell and an omitted argument both arrive as None.
            ranges = [
                None if value is None and not option.required else values.argument(value, name)
                for value, (name, option) in zip(given, arguments, strict=False)
            ]
            result = evaluate(formula.name, ranges)
        except Exception as error:  # the VBA takes an exception for a dead server
            return [[values.error_text(None, sentence(error))]]
        if isinstance(result, ErrorValue):
            return [[values.error_text(result, say("the input holds {error}", error=result))]]
        return values.for_excel(result)

    function.__name__, function.__doc__ = formula.name, str(formula.help)
    function.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter(
                name, inspect.Parameter.POSITIONAL_OR_KEYWORD, **{} if option.required else {"default": None}
            )
            for name, option in arguments
        ]
    )
    for name, option in arguments:
        function = xw.arg(name, "raw", doc=str(argument_help(option)))(function)
    exposed: Callable[..., Any] = xw.func(category="xlbridge")(xw.ret("raw")(function))
    return exposed


globals().update({name: _function(entry.formula) for name, entry in FORMULAS.items()})
