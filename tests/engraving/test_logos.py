import pytest

import dicegen
from dicegen import BadInput, Kind, Style
from dicegen.engraving.logos import palette_of, with_face_options


def dressed(*what, faces=(), **options):
    return with_face_options(dicegen.dice(*what, faces=faces).styled(Style(**options)))


def logos(dice):
    return [[f.value for f in faces if f.kind in (Kind.ARTWORK, Kind.ICON)] for faces in dice.faces]


@pytest.mark.parametrize("logo", ["a.svg", "png:a.png", "icon:sword"])
def test_the_logo_takes_each_highest_face_and_keeps_its_value(logo):
    dice = dressed("rpg", logo=logo)
    assert logos(dice) == [[4], [6], [8], [0], [0], [12], [20]]
    assert [die.distribution for die in dice.dice] == [
        d.distribution for d in dicegen.dice("rpg").dice
    ]


def test_the_logo_can_take_another_label_and_keeps_any_rank():
    assert logos(dressed("d6", "d20", logo="a.svg", logo_on=20)) == [[], [20]]
    dice = dressed("tatham", logo="a.svg", logo_on="6")
    assert dice.distribution == dicegen.dice("tatham").distribution
    assert [f.dots for faces in dice.faces for f in faces if f.svg] == [5]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"logo": "a.svg"}, "no face is a number"),
        ({"logo": "a.svg", "logo_on": "crit"}, "no face shows 'crit'"),
        ({"logo": "icon:star+svg:a.svg"}, "not one icon"),
        ({"logo_on": "hit"}, "no logo to place"),
        ({"symbol_colours": "crit=red"}, "cannot colour 'crit'"),
        ({"symbol_colours": "hit=redd"}, "nearest is 'red'"),
    ],
)
def test_an_option_that_would_change_nothing_is_refused(options, cause):
    with pytest.raises(BadInput, match=cause):
        dressed(faces=["hit,miss"], **options)


def test_a_logo_that_the_highest_face_already_shows_is_accepted():
    dice = dressed(faces=["1,2,3,4,5,icon:star"], logo="icon:star")
    assert [face.text for face in dice.faces[0]] == ["1", "2", "3", "4", "5", "star"]


def test_a_symbol_has_its_colour_wherever_it_stands():
    dice = dressed(
        faces=["icon:sword,2+icon:sword,2,blank"], symbol_colours="icon:sword=red,2=#00f"
    )
    sword, both, two, _ = dice.faces[0]
    assert (sword.colour, two.colour) == ("#ff0000", "#0000ff")
    assert [mark.colour for mark in both.marks] == ["#0000ff", "#ff0000"]
    assert palette_of(dice) == ("#ff0000", "#0000ff")


@pytest.mark.parametrize(
    ("faces", "replaced"), [("1..19,CRIT", "CRIT"), ("FAIL,2..20", "20"), ("1..4,A,B", "B")]
)
def test_the_logo_takes_the_face_in_the_highest_place(faces, replaced):
    (before,), (after,) = (
        dicegen.dice(faces=[faces]).faces,
        dressed(faces=[faces], logo="a.svg").faces,
    )
    assert [old.text for old, new in zip(before, after, strict=True) if new.svg] == [replaced]


def test_an_old_design_keeps_its_logo_on_the_highest_number(design):
    path = design('faces = ["1..19", "CRIT"]', style='logo = "icon:crown"', format=2)
    assert logos(with_face_options(dicegen.dice(path))) == [[19]]


@pytest.mark.parametrize(
    ("what", "options", "code", "dice"),
    [
        ("rpg", {"logo_on": 20}, "logo-on-several-dice", ("d00", "d20")),
        ("sicherman", {}, "dice-look-alike", None),
    ],
)
def test_a_logo_that_may_surprise_gets_a_warning_and_a_fix(what, options, code, dice):
    design = dicegen.Design.of(what, logo="icon:crown", **options)
    built = dicegen.build(design)
    (finding,) = (each for each in built.findings if each.code == code)
    assert finding.level == "warning"
    assert finding.dice == (dice or tuple(die.name for die in built.dice))
    assert all(name in finding.message for name in finding.dice)
    fixed = design.changed(finding.fixes[0].changes)
    assert sum(map(len, logos(with_face_options(dicegen.dice(fixed))))) == 1


def test_like_dice_whose_logos_count_the_same_get_no_warning():
    assert not dicegen.build("2d6", logo="icon:crown").findings
