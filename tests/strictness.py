"""What Excel insists on and LibreOffice forgives. Excel cannot run here, so its rules are checked instead."""

import posixpath
import re
import zipfile
from functools import cache

from lxml import etree

ORDERS = {
    "workbook": "fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups "
    "externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes "
    "webPublishing fileRecoveryPr webPublishObjects extLst",
    "styleSheet": "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst",
    "worksheet": "sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection "
    "protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr "
    "conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks "
    "colBreaks customProperties cellWatches ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF "
    "picture oleObjects controls webPublishItems tableParts extLst",
}


def check_package(path, own=()):
    """Assert that a workbook is well formed. Parts named in `own` are the user's, and are not judged."""
    with zipfile.ZipFile(path) as archive:
        assert archive.testzip() is None
        names = archive.namelist()
        content = {name: archive.read(name) for name in names}
    assert _unique(name.lower() for name in names)
    xml = {name: etree.fromstring(data) for name, data in content.items() if name.endswith((".xml", ".rels"))}

    types = xml["[Content_Types].xml"]
    overrides = [each.get("PartName") for each in types.findall("{*}Override")]
    defaults = {each.get("Extension").lower() for each in types.findall("{*}Default")}
    assert _unique(name.lower() for name in overrides)
    for name in set(names) - set(own) - {"[Content_Types].xml"}:
        assert "/" + name in overrides or (name.rpartition(".")[2] in defaults and not name.endswith(".xml")), name
    for name, root in xml.items():
        if name.endswith(".rels") and (name not in own or "workbook" in name):
            _check_relationships(name, root, names)

    (book,) = (root for root in xml.values() if _name(root) == "workbook")
    (styles,) = (root for root in xml.values() if _name(root) == "styleSheet")
    _check_workbook(book)
    _check_styles(styles)
    for name, root in xml.items():
        if name not in own and _name(root) == "worksheet":
            assert etree.QName(root).namespace == etree.QName(book).namespace
            _check_sheet(root, styles)


def check_schemas(path, folder):
    """Assert that a workbook's parts follow the schemas of ECMA-376, which lack the xml:space that Excel writes too."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: etree.fromstring(archive.read(name)) for name in archive.namelist()}
    for name, root in parts.items():
        schema = _schemas(folder).get(etree.QName(root).namespace)
        etree.strip_attributes(root, "{http://www.w3.org/XML/1998/namespace}space")
        assert schema is None or schema.validate(root), (name, schema.error_log[0].message)


@cache
def _schemas(folder):
    names = ("sml", "dml-chart", "dml-spreadsheetDrawing", "opc-contentTypes", "opc-relationships")
    trees = [etree.parse(str(folder / f"{name}.xsd")) for name in names]
    return {tree.getroot().get("targetNamespace"): etree.XMLSchema(tree) for tree in trees}


def _name(element):
    return etree.QName(element).localname


def _unique(items):
    items = list(items)
    return len(items) == len(set(items))


def _check_order(root):
    order = ORDERS[_name(root)].split()
    places = [order.index(_name(child)) for child in root.findall(f"{{{etree.QName(root).namespace}}}*")]
    assert places == sorted(places)


def _check_relationships(name, root, names):
    assert _unique(each.get("Id") for each in root)
    folder = posixpath.dirname(posixpath.dirname(name))
    for each in root:
        if each.get("TargetMode") != "External":
            assert posixpath.normpath(posixpath.join("/", folder, each.get("Target")))[1:] in names


def _check_workbook(book):
    _check_order(book)
    sheets = book.findall("{*}sheets/*")
    assert _unique(sheet.get("name").casefold() for sheet in sheets)
    assert _unique(sheet.get("sheetId") for sheet in sheets)
    assert all(re.fullmatch(r"[^\[\]:*?/\\]{1,31}", sheet.get("name")) for sheet in sheets)
    assert all(len(sheet.get("name").encode("utf-16-le")) <= 62 for sheet in sheets)
    defined = book.findall("{*}definedNames/*")
    assert _unique((each.get("name"), each.get("localSheetId")) for each in defined)
    for each in defined:
        if each.get("name") == "_xlnm.Print_Titles":
            assert sheets[int(each.get("localSheetId"))].get("name") in each.text


def _check_styles(styles):
    _check_order(styles)
    size = {}
    for name in ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "dxfs"):
        box = styles.find("{*}" + name)
        size[name] = 0 if box is None else len(box)
        assert box is None or int(box.get("count", len(box))) == len(box)
        assert box is None or {etree.QName(each).namespace for each in box} <= {etree.QName(styles).namespace}
    formats = [each.get("numFmtId") for each in styles.findall("{*}numFmts/*")]
    assert _unique(formats)
    for style in styles.findall("{*}cellXfs/*"):
        for key, name in (("fontId", "fonts"), ("fillId", "fills"), ("borderId", "borders"), ("xfId", "cellStyleXfs")):
            assert int(style.get(key, 0)) < size[name]
        assert int(style.get("numFmtId", 0)) < 164 or style.get("numFmtId") in formats


def _check_sheet(sheet, styles):
    _check_order(sheet)
    rows = [int(row.get("r")) for row in sheet.iter("{*}row")]
    assert rows == sorted(set(rows))
    cell_styles, conditional = len(styles.find("{*}cellXfs")), len(styles.findall("{*}dxfs/*"))
    for row in sheet.iter("{*}row"):
        places = [re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r")).groups() for cell in row]
        assert {number for _, number in places} <= {row.get("r")}
        assert places == sorted(set(places), key=lambda place: (len(place[0]), place[0]))
        assert all(int(cell.get("s", 0)) < cell_styles for cell in row)
    assert all(int(rule.get("dxfId", -1)) < conditional for rule in sheet.iter("{*}cfRule"))
    assert _unique(rule.get("priority") for rule in sheet.iter("{*}cfRule"))
    assert _unique(merged.get("ref").partition(":")[0] for merged in sheet.iter("{*}mergeCell"))
