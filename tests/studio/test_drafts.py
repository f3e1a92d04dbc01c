"""Drafts, apart from any page: kept as text, and resolved to dice."""

import pytest

import dicegen
from dicegen.studio.draft import Draft
from dicegen.studio.face_form import FaceForm
from dicegen.studio.kept import from_text, to_text
from dicegen.studio.own_faces import text_of
from dicegen.studio.place import Place
from dicegen.studio.resolving import find, styled
from dicegen.studio.uploads import Uploads
from tests.studio.driver import TRIANGLE

DESIGN = b"""
[style]
profile = { name = "mine", width = 0.3 }
bed = [250, 210]
[[dice]]
name = "red"
size = 20
faces = [
  "1=10", "A=1/2", "blank", "pips:5", "reroll", { svg = "a.svg", text = "crown", rotation = 30 },
  { marks = [2, { icon = "sword", colour = "red", offset = [1, 2] }], scale = 0.8 },
]
"""
REQUESTS = ["4dF", "4d6dl1", "(d4+1)*d4", "tatham", "efron", "hex", "dcc", "poker", "scatter"]


@pytest.fixture
def uploads(tmp_path):
    return Uploads(tmp_path)


@pytest.fixture(params=["a design", *REQUESTS])
def draft(request, uploads):
    if request.param in REQUESTS:
        return Draft().opened(dicegen.dice(request.param), is_table=False)
    design = uploads.open_design({"design.toml": DESIGN, "a.svg": TRIANGLE})
    return Draft().opened(design, is_table=False)


def dice_of(draft, uploads):
    return styled(draft, find(draft, uploads), uploads)


def test_a_form_or_a_text_that_is_left_as_it_is_gives_the_same_dice(draft, uploads):
    dice, in_forms = dice_of(draft, uploads), draft
    for die, faces in enumerate(dice.faces):
        for at, face in enumerate(faces):
            in_forms = in_forms.with_face((die, at), FaceForm.of(face))
    assert dice_of(in_forms, uploads) == dice
    assert dice_of(draft.typed("faces", text_of(draft.source) + "\n"), uploads) == dice


def test_a_kept_draft_comes_back_whole(draft, uploads):
    edited = draft.with_face((0, 1), FaceForm.of(draft.source.design.faces[0][-1]))
    steps = ((edited.with_option("", "size", "1x"), Place("size", face=(0, 1))),)
    assert from_text(to_text(steps, uploads)[0].encode(), uploads) == steps


@pytest.mark.parametrize("text", [b"", b"[]", b'["Path","a"]', b'["list",[["list",[1,2]]]]'])
def test_a_kept_draft_that_is_damaged_is_refused(text, uploads):
    with pytest.raises(dicegen.BadInput) as refusal:
        from_text(text, uploads)
    assert refusal.value.code == "bad-file"


def test_a_line_keeps_its_options_when_others_are_added_or_it_changes_its_sides(uploads):
    draft = Draft().opened(dicegen.dice("2d6"), is_table=False).with_option("d6-2", "size", "20")
    for text in ("1..4\n1,2,3,4,5,6\n1,2,3,4,5,6", "1..4\n1,2,3,4,5,6\n1..8", "1..8"):
        draft = draft.typed("faces", text)
        *others, last = dice_of(draft, uploads).dice
        assert [last.style.size, *(die.style.size for die in others)] == [20, *[None] * len(others)]
    assert last.name == "d8"


def test_other_faces_typed_over_a_set_take_neither_its_name_nor_its_rule(uploads):
    faces = ["1,2,2,3,3,4", "1,3,4,5,6,8"]
    draft = Draft().opened(dicegen.dice("rpg"), is_table=False).typed("faces", "\n".join(faces))
    assert dice_of(draft, uploads) == dicegen.dice(faces=faces)
