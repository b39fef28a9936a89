"""The ribbon's XML, from the catalog."""

from itertools import groupby

from lxml import etree

from xlbridge.core.messages import say
from xlbridge.formats.package import Element, dump
from xlbridge.report.elements import add
from xlbridge.udfs.actions import ACTIONS, EXAMPLES, HELP, SELF_TEST

_NAMESPACE = "http://schemas.microsoft.com/office/2009/07/customui"


def ribbon() -> bytes:
    root = etree.Element(f"{{{_NAMESPACE}}}customUI", nsmap={None: _NAMESPACE})  # type: ignore[dict-item]
    tab = add(add(add(root, "ribbon", {}), "tabs", {}), "tab", {"id": "xlbridge", "label": "xlbridge"})
    for number, (title, entries) in enumerate(groupby(ACTIONS.items(), lambda entry: entry[1].analysis.title)):
        group = add(tab, "group", {"id": f"xlbridge_group{number}", "label": title})
        for tag, action in entries:
            button = action.button
            _button(group, "XlbridgeAnalyse", tag, button.label, button.help, imageMso=button.icon, size="large")
    group = add(tab, "group", {"id": "xlbridge_support", "label": say("Help")})
    menu = add(
        group, "menu", {"id": "xlbridge_examples", "label": say("Examples"), "imageMso": "FileOpen", "size": "large"}
    )
    for command, analysis in EXAMPLES.items():
        _button(menu, "XlbridgeOpen", command, analysis.title, say("Open a workbook of simulated data to try it on."))
    _button(menu, "XlbridgeOpen", SELF_TEST, say("Self-test"), say("Check that every formula works."))
    explain = say("Say why the formula in the selected cell fails.")
    _button(group, "XlbridgeExplain", "explain", say("Explain error"), explain, imageMso="ErrorChecking", size="large")
    _button(
        group, "XlbridgeOpen", HELP, say("Help"), say("List every button and formula."), imageMso="Help", size="large"
    )
    return dump(root)


def _button(parent: Element, callback: str, tag: str, label: str, tip: str, **look: str) -> None:
    attributes = {"id": f"xlbridge_{tag}", "tag": tag, "label": label, "onAction": callback}
    add(parent, "button", attributes | {"screentip": label, "supertip": tip} | look)
