"""Merged, hidden and formatted cells, and formulas that have no value."""

from fractions import Fraction

import pytest

import dicegen
from dicegen import BadInput
from dicegen.model.face_syntax import write_faces
from tests.inputs.workbooks import ods_cell, write_ods, write_xlsx, xlsx_cell


def faces_of(path, **options):
    return {die.name: write_faces(die.faces) for die in dicegen.dice(path, **options).dice}


@pytest.fixture
def xlsx(tmp_path):
    """Return a workbook in which / ends a row, and whose numbers have the format."""

    def cell(text):
        if not text.replace(".", "").lstrip("-").isdecimal():
            return xlsx_cell(text) if text else "<c/>"
        return f'<c s="1"><v>{text}</v></c>'

    def saved(text, merged="", number_format=0, before=""):
        rows = (f"<row>{''.join(map(cell, row.split(',')))}</row>" for row in text.split(" / "))
        merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged.split())
        around = f"{before}{{}}<mergeCells>{merges}</mergeCells>"
        return write_xlsx(tmp_path / "a.xlsx", {"A": "".join(rows)}, "", [number_format], around)

    return saved


def ods(tmp_path, *cells, columns=""):
    rows = "".join(f"<table:table-row>{cell}</table:table-row>" for cell in cells)
    return write_ods(tmp_path / "a.ods", {"A": columns + rows})


def ods_number(value, shown, more=""):
    attributes = f'office:value-type="float" office:value="{value}" {more}'
    return f"<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>"


@pytest.mark.parametrize(
    ("text", "merged", "layout", "expected"),
    [
        ("Side,Red / 1,hit / 2,miss / 3 / 4", "B3:B5", None, {"Red": "hit,miss,miss,miss"}),
        ("Side,Red / 1,hit / 2,old / 3,miss", "B2:B3", None, {"Red": "hit,hit,miss"}),
        ("d4,Result / 1,miss / 2 / 3 / 4,hit", "B2:B4", None, {"d4": "miss,miss,miss,hit"}),
        ("Side,Red,Blue / 1,up,on / 2,no", "B3:C3", None, {"Red": "up,no", "Blue": "on,no"}),
        ("My dice /  / red,blue / 1,2 / 3,4", "A1:F2", None, {"red": "1,3", "blue": "2,4"}),
        (
            "Side,Attack / ,Red,Blue / 1,0,2 / 2,3,4",
            "A1:A2 B1:C1",
            None,
            {"Red": "0,3", "Blue": "2,4"},
        ),
        ("a,b / 1,2 /  / 3,4", "A2:A3 B2:B3 A4:A5 B4:B5", None, {"a": "1,3", "b": "2,4"}),
        ("red,,blue / 1,,2 / 3,,4", "A1:B1 A2:B2 A3:B3", None, {"red": "1,3", "blue": "2,4"}),
        ("Die,Face 1,Face 2,Face 3 / Red,up,no", "C2:D2", "rows", {"Red": "up,no,no"}),
    ],
)
def test_a_merged_face_fills_each_place_that_it_covers(xlsx, text, merged, layout, expected):
    assert faces_of(xlsx(text, merged), read_as=layout) == expected


@pytest.mark.parametrize(
    ("merged", "message"),
    [
        ("A3:B3", "A3.*heading or several faces"),
        ("A3:A4", "A3.*once or for each"),
        ("A3:A1048576", "over 40,000"),
    ],
)
def test_a_doubtful_or_huge_merged_cell_is_refused(xlsx, merged, message):
    with pytest.raises(BadInput, match=message):
        dicegen.dice(xlsx("Red,Blue / up,on / Rare", merged))


@pytest.mark.parametrize("code", [9, 12, "00", "+0;-0;0", "$#,##0", "0.00"])
def test_a_face_that_its_format_alters_is_refused(xlsx, code):
    with pytest.raises(BadInput, match=r"A2.*number format.*CSV"):
        dicegen.dice(xlsx("red / 0.5 / 5", number_format=code))


@pytest.mark.parametrize("code", [0, 1, 3, 12, 49, "0_ ", "_-* #,##0_-;-* #,##0_-", "0;[Red]\\-0"])
def test_a_plain_format_leaves_faces_as_they_are(xlsx, code):
    assert faces_of(xlsx("red / -1 / 5", number_format=code)) == {"red": "-1,5"}


@pytest.mark.parametrize("code", [1, 2, 9, "0.0%"])
def test_a_weight_may_have_any_format(xlsx, code):
    path = xlsx("Result,Chance / hit,0.125 / miss,0.875", number_format=code)
    assert dicegen.dice(path).distribution["hit"] == Fraction(1, 8)


def test_hidden_cells_are_refused_unless_they_are_empty(xlsx, tmp_path):
    hidden = '<cols><col min="2" max="2" hidden="1"/></cols>'
    assert faces_of(xlsx("a,,b / 1,,2 / 3,,4", before=hidden)) == {"a": "1,3", "b": "2,4"}
    with pytest.raises(BadInput, match=r"B1.*hidden"):
        dicegen.dice(xlsx("a,old,b / 1,1,2 / 3,3,4", before=hidden))
    rows = f'<row>{xlsx_cell("a")}</row><row hidden="1">{xlsx_cell(1)}</row>'
    with pytest.raises(BadInput, match=r"A2.*hidden"):
        dicegen.dice(write_xlsx(tmp_path / "b.xlsx", {"A": rows}))
    columns = '<table:table-column/><table:table-column table:visibility="collapse"/>'
    with pytest.raises(BadInput, match=r"B1.*hidden"):
        dicegen.dice(ods(tmp_path, ods_cell("a") + ods_cell("b"), columns=columns))


def test_a_formula_with_no_value_is_named(tmp_path):
    rows = f"<row>{xlsx_cell('a')}</row><row><c><f>1+1</f><v/></c></row>"
    formula = '<table:table-cell table:formula="of:=1+1"/>'
    for path in (
        write_xlsx(tmp_path / "a.xlsx", {"A": rows}),
        ods(tmp_path, ods_cell("a"), formula),
    ):
        with pytest.raises(BadInput, match=r"A2.*formula with no saved value"):
            dicegen.dice(path)


def test_an_ods_is_held_to_the_text_that_it_shows(tmp_path):
    half = ods_number(0.5, "0,5")
    sixth = ods_number(1 / 6, "0.166666666666667")
    assert faces_of(ods(tmp_path, ods_cell("a"), sixth, half)) == {"a": "1/6,0.5"}
    tall = ods_cell(1) + ods_number(5, "5", 'table:number-rows-spanned="2"')
    path = ods(tmp_path, ods_cell("Side") + ods_cell("a"), tall, ods_cell(2))
    assert faces_of(path) == {"a": "5,5"}
    with pytest.raises(BadInput, match=r"A2.*number format"):
        dicegen.dice(ods(tmp_path, ods_cell("a"), ods_number(0, "00"), ods_number(10, "10")))
