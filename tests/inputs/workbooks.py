"""The least that a spreadsheet program needs of an .xlsx or .ods file."""

import zipfile
from xml.sax.saxutils import escape

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
OFFICE = "urn:oasis:names:tc:opendocument:xmlns"


def write_zip(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def write_xlsx(path, sheets, shared="", formats=(), around="{}"):
    """`sheets` has the XML of each sheet's rows, by name, and `around` the rest of each sheet.

    `formats` are the number formats of the styles from 1 up, each as its number or its code.
    """
    numbered = list(enumerate(sheets, start=1))
    listed = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>' for n, name in numbered)
    links = "".join(
        f'<Relationship Id="r{n}" Type="{RELATIONS}/worksheet" Target="worksheets/s{n}.xml"/>'
        for n, _ in numbered
    )
    main = f'<Relationship Id="r" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>'
    parts = {
        "_rels/.rels": f"<Relationships>{main}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/sharedStrings.xml": f"<sst>{shared}</sst>",
    }
    codes = {164 + at: code for at, code in enumerate(formats) if isinstance(code, str)}
    custom = "".join(f'<numFmt numFmtId="{n}" formatCode="{c}"/>' for n, c in codes.items())
    ids = [0, *(164 + at if isinstance(code, str) else code for at, code in enumerate(formats))]
    styles = "".join(f'<xf numFmtId="{n}"/>' for n in ids)
    parts["xl/styles.xml"] = (
        f"<styleSheet><numFmts>{custom}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>"
    )
    for n, name in numbered:
        rows = around.format(f"<sheetData>{sheets[name]}</sheetData>")
        parts[f"xl/worksheets/s{n}.xml"] = f"<worksheet>{rows}</worksheet>"
    return write_zip(path, parts)


def write_ods(path, sheets):
    """`sheets` has the XML of each sheet's rows, by name."""
    spaces = " ".join(f'xmlns:{n}="{OFFICE}:{n}:1.0"' for n in ("office", "table", "text"))
    tables = "".join(f'<table:table table:name="{n}">{x}</table:table>' for n, x in sheets.items())
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
    }
    return write_zip(path, parts)


def xlsx_cell(value):
    if isinstance(value, str):
        return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f"<c><v>{value}</v></c>"


def ods_cell(value):
    if isinstance(value, str):
        text = f"<text:p>{escape(value)}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


def write_workbook(path, **sheets):
    """Each sheet is a list of rows of texts and numbers."""
    is_ods = path.suffix == ".ods"
    tag, cell = ("table:table-row", ods_cell) if is_ods else ("row", xlsx_cell)
    xml = {
        name: "".join(f"<{tag}>{''.join(map(cell, row))}</{tag}>" for row in rows)
        for name, rows in sheets.items()
    }
    return (write_ods if is_ods else write_xlsx)(path, xml)
