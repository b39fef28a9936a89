"""Adding to a user's XML without disturbing its namespace, prefix or order."""

from collections.abc import Mapping, Sequence

from lxml import etree

from xlbridge.formats.package import Element


def local_name(element: Element) -> str:
    return etree.QName(element).localname if isinstance(element.tag, str) else ""


def add(parent: Element, name: str, attributes: Mapping[str, str]) -> Element:
    """A new last child, in the parent's namespace."""
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), dict(attributes))


def section(root: Element, name: str, order: Sequence[str]) -> Element:
    """The child `name`. A missing one is made, at the place that the schema's `order` gives it."""
    found = root.find("{*}" + name)
    if found is None:
        before = order[: order.index(name)]
        at = max((at + 1 for at, child in enumerate(root) if local_name(child) in before), default=0)
        root.insert(at, found := add(root, name, {}))
    return found
