"""The JSON interface, without a browser."""

import json
from base64 import b64decode, b64encode
from secrets import token_hex

import pytest

import dicegen
from dicegen.model.display_fonts import DISPLAY_FONTS
from dicegen.studio.interface import ACTIONS, handle
from tests.studio.samples import ARROW


def ask(action, *what, options=None, **arguments):
    design = {"what": list(what), "options": options or {}}
    return json.loads(handle(json.dumps({"action": action, "design": design, **arguments}), str))


@pytest.mark.parametrize("text", ["", "[]", "{", '{"action": "fly"}', '{"action": 3}', "[" * 9999])
def test_text_that_is_no_request_gives_an_error(text):
    assert json.loads(handle(text, str))["error"]["code"] in ("bad-value", "unknown-name")


@pytest.mark.parametrize("action", sorted(set(ACTIONS) - {"catalogue", "patterns"}))
def test_a_request_without_its_arguments_is_refused_as_bad_input(action):
    assert json.loads(handle(json.dumps({"action": action}), str))["error"]["code"] == "bad-value"


def test_an_upload_is_asked_for_once_and_then_kept():
    upload_id = token_hex(8)
    request = {"options": {"logo": "up.svg"}, "files": {"up.svg": upload_id}}
    assert ask("preview", "d6", **request) == {"missing": [upload_id]}
    first = ask("preview", "d6", **request, contents={upload_id: b64encode(ARROW).decode()})
    assert first["result"]["dice"][0]["faces"][5]["label"] == "up"
    assert ask("preview", "d6", **request) == first


def test_no_file_is_read_by_name(tmp_path):
    (art := tmp_path / "secret.svg").write_bytes(ARROW)
    (table := tmp_path / "secret.csv").write_text("a,b\n1,2\n")
    listed = {"dice": [{"faces": [1, {"svg": str(art)}]}]}
    for what, options in [
        ([str(table)], {}),
        (["../" * 12 + str(table)], {}),
        ([str(tmp_path / "missing.csv")], {}),
        ([listed], {}),
        ([], {"faces": [f"1,svg:{art}"]}),
        ([], {"weights": f"a=1,svg:{art}=1"}),
        ([], {"faces": ["a,b"], "symbol": [f"a={art}"]}),
        (["d6"], {"allow_files_in": [str(tmp_path)]}),
        (["d6"], {"font": str(DISPLAY_FONTS["Cinzel"])}),
        *((["d6"], {key: str(art)}) for key in ("logo", "pattern", "face_art")),
    ]:
        for action in ("preview", "save", "files"):
            error = ask(action, *what, options=options, formats=["stl"])["error"]
            assert error["code"] == "names-other-files", (what, options)


@pytest.mark.parametrize("name", ["../up.svg", "/tmp/up.svg", "C:\\up.svg", "a\\..\\..\\b", ""])
def test_an_upload_cannot_be_stored_outside_its_folder(name):
    response = ask("preview", "d6", files={name: "abc"}, contents={"abc": ""})
    assert response["error"]["code"] == "bad-file"


@pytest.mark.parametrize(
    ("what", "options"),
    [
        (["2d6"], {"without": "7", "font": "Cinzel"}),
        (["3d4dl1"], {"pips": True, "name": "mine"}),
        ([], {"faces": ["hit,hit*2,miss"], "symbol": ["hit=icon:sword"], "pool": "2"}),
        (["skirmish"], {}),
    ],
)
def test_listing_the_dice_face_by_face_changes_nothing(what, options):
    before = ask("preview", *what, options=options)["result"]
    listed = before["listed"]
    for die, faces in zip(listed["what"][0]["dice"], before["faces"], strict=True):
        die["faces"] = [face["table"] for face in faces]
    after = ask("preview", design=listed)["result"]
    assert after["objects"] == before["objects"]
    assert after["odds"]["words"] == before["odds"]["words"]


def test_the_files_are_those_of_the_library():
    options = {"without": "7", "edge": "sharp", "inlay": True}
    files = ask("files", "2d6", options=options, formats=["3mf"])["result"]["files"]
    expected = dicegen.build("2d6", **options).files("3mf")
    assert {name: b64decode(text) for name, text in files.items()} == expected


def test_dice_that_cannot_be_built_still_have_odds():
    result = ask("preview", "d6", options={"size": 1})["result"]
    assert result["error"]["problem"]
    assert result["odds"]["mean"] == 3.5


@pytest.mark.parametrize("name", DISPLAY_FONTS)
def test_each_bundled_font_makes_a_d20_by_name_and_has_its_licence(name):
    font = DISPLAY_FONTS[name]
    assert font.with_name(f"{font.name.partition('-')[0]}-OFL.txt").exists()
    (die,) = dicegen.build("d20", font=name.lower()).dice
    assert die.plan.engraving.size == 20


def test_exact_ordinary_dice_are_the_first_way_to_roll():
    first, *others = ask("ways", "3d6")["result"]
    assert (first["sides"], first["distance"]) == ([6, 6, 6], 0)
    assert any(way["distance"] for way in others)
