import numpy as np
import pytest
from scipy.spatial.distance import pdist

from dicegen.engraving.marks.rotation_ambiguity import confusable
from dicegen.model.faces import Kind, Mark
from dicegen.outlines.fonts.numerals import in_numerals

UP = np.array([0.0, 0, 1])
UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
ROMAN = ["X" * (number // 10) + UNITS[number % 10] for number in range(1, 21)]


def extent(area):
    return np.ptp(np.reshape(area.bounds(), (2, 2)), axis=0)


def middle(area):
    return np.reshape(area.bounds(), (2, 2)).mean(axis=0)


def is_bar(part):
    corners = part.simplify(0.001)
    return corners.num_vert() == 4 and corners.area() == pytest.approx(corners.hull().area())


@pytest.mark.parametrize(
    ("labels", "doubtful"),
    [
        (range(1, 9), ""),
        (range(1, 21), "6 9"),
        (range(1, 101), "6 9 16 91 18 81 19 61 66 99 68 89 86 98"),
        (["00", "10", "60", "90"], ""),
        (["01", "10"], "01 10"),
        (["IX", "XI", "X", "M", "W", "1/6", "9/1", "-6", "-9"], "IX XI M W 1/6 9/1"),
        ("ANZ", "N Z"),
        ("ANO", ""),
    ],
)
def test_labels_that_read_as_another_when_turned_over(labels, doubtful):
    assert confusable(map(str, labels)) == set(doubtful.split())


def barred(die):
    faces = enumerate(die.faces)
    return {f["text"] for at, f in faces if len(p := die.parts(at)) > 1 and any(map(is_bar, p))}


def test_an_ordinary_die_has_a_bar_only_if_it_has_both_six_and_nine(make):
    assert list(map(barred, make("d6", "d8", "d10"))) == [set(), set(), {"6", "9"}]


def test_a_six_is_barred_if_a_like_die_or_any_die_of_an_unusual_set_has_a_nine(make):
    assert barred(make("--faces", "1..6", "--faces", "7..12")[0]) == {"6"}
    assert barred(make("--faces", "2,3,4,6,8,10,12,14", "--faces", "7..12")[0]) == {"6"}


@pytest.mark.parametrize(
    ("faces", "doubtful"),
    [
        ("N,Z,▲,▼,♠,♥", "N Z ▲ ▼"),
        ("+,×,÷,♥", ""),
        ("↑,↗,→,★,▲,●", "↑ ↗ →"),
        ("⠁,⠃,⠉,⠙,⠑,⠋", "⠃ ⠉ ⠙ ⠋"),
        ("⠁,⠂,⠛,⠿", "⠁ ⠂"),
        ("icon:arrow-up-bold,icon:arrow-down-bold,icon:heart", "arrow-up-bold arrow-down-bold"),
    ],
)
def test_turned_look_alikes_are_barred(make, faces, doubtful):
    assert barred(make("--faces", faces)[0]) == set(doubtful.split())


def test_less_and_greater_get_a_dot_as_a_bar_would_change_their_meaning(make):
    (die,) = make("--faces", "<,>")
    for index in range(len(die.faces)):
        dot, sign = sorted(die.parts(index), key=lambda part: part.area())
        assert extent(dot)[0] == pytest.approx(extent(dot)[1], rel=0.05)
        assert not is_bar(sign)


def test_rank_dots_stand_behind_a_rule_when_a_word_has_a_dot(make):
    for die in make("--weights", "miss=5,hit=3,crit=1"):
        assert (die.entry["shape"], die.size) == ("cube", 16)
        for index, face in enumerate(die.faces):
            if not face["dots"]:
                continue
            parts = die.parts(index)
            rule = max(filter(is_bar, parts), key=lambda part: max(extent(part)))
            across = extent(rule).argmin()
            sides = [[], []]
            for part in parts:
                if part is not rule:
                    sides[int(middle(part)[across] > middle(rule)[across])].append(part)
            dots, letters = sorted(sides, key=len)
            assert (len(dots), len(letters)) == (face["dots"], len(face["text"]) + 1)
            assert min(dot.area() for dot in dots) > 1.5 * min(part.area() for part in letters)


@pytest.mark.parametrize(("label", "parts"), [("HÖH", 5 + 3), ("0.5", 3 + 3), ("HOH", 3 + 2)])
def test_an_umlaut_or_a_point_brings_the_rule_and_plain_capitals_do_not(make, label, parts):
    assert len(make("--faces", f"{label}:2,blank")[0].parts(label)) == parts


def test_dot_or_nothing_for_six_and_nine(make):
    _, dot = make("d12", "--six-nine", "dot")[0].parts("9")
    assert dot.area() == pytest.approx(np.pi * extent(dot)[0] ** 2 / 4, rel=0.03)
    assert len(make("d12", "--six-nine", "none")[0].parts("9")) == 1


def test_never_a_dot_beside_rank_dots(make):
    _, cube = make("tatham", "--six-nine", "dot")
    parts = cube.parts("6")
    assert (len(parts), sum(map(is_bar, parts))) == (7, 1)
    assert "have a bar" in cube.notes


def test_a_small_rank_has_no_bar_between_it_and_its_label(make):
    (die,) = make("--faces", "2:6,3:9,4:13,5:1,7:2,8:3")
    (bar,) = filter(is_bar, parts := die.parts("2"))
    label, rank = (part for part in parts if part is not bar)
    bar, label, rank = (np.reshape(p.bounds(), (2, 2)).mean(axis=0) for p in (bar, label, rank))
    assert (bar - label) @ (rank - label) < 0
    assert not any(map(is_bar, die.parts("5")))


def test_numerals_have_one_height_and_a_word_does_not_shrink_them(make):
    (die,) = make("--faces", "1,4,7,11,17,MISS")
    heights = [max(extent(die.parts(text)[0])) for text in ("1", "4", "7", "11", "17")]
    assert np.ptp(heights) < 0.02
    assert max(extent(die.parts("MISS")[0])) < 0.6 * heights[0]


def test_a_fraction_is_stacked(make):
    (die,) = make("sixths")
    parts = die.parts("2/3")
    assert [is_bar(part) for part in parts] == [False, False, True]
    two, three, rule = (np.reshape(part.bounds(), (2, 2)).mean(axis=0) for part in parts)
    along = extent(parts[2]).argmax()
    assert abs(two[along] - three[along]) < 0.1
    assert rule == pytest.approx((two + three) / 2, abs=0.1)


def test_a_mixed_number_is_a_whole_number_beside_a_fraction(make):
    (die,) = make("--faces", "1 1/2,blank")
    parts = sorted(die.ink_toward(UP).decompose(), key=lambda part: -extent(part)[1])
    whole, *small, rule = parts
    assert (len(small), is_bar(rule)) == (2, True)
    assert whole.bounds()[2] < rule.bounds()[0]
    assert sorted(np.sign(middle(part)[1] - middle(rule)[1]) for part in small) == [-1, 1]


def test_words_are_of_like_size_and_a_long_numeral_does_not_shrink_the_rest(make):
    def height(die, text):
        return max(extent(die.parts(text)[0]))

    (short,), (mixed,) = make("--faces", "HH,HHH,LLL"), make("--faces", "HH,HHH,HHHHHHH")
    assert height(short, "HH") > height(mixed, "HH") > height(mixed, "HHHHHHH")
    assert height(mixed, "HH") < 1.3 * height(mixed, "HHHHHHH")
    assert mixed.size == 16
    narrow, usual = (sorted(extent(mixed.parts(text)[0])) for text in ("HHHHHHH", "HH"))
    assert narrow[0] / narrow[1] < 0.85 * usual[0] / usual[1]
    (hundred,), (twelve,) = make("--faces", "1..11,100"), make("--faces", "1..11,10")
    assert hundred.ink("7").area() == pytest.approx(twelve.ink("7").area(), rel=0.001)


def test_digits_that_a_font_draws_low_are_as_high_as_reported(make, font_file):
    font = font_file("low.ttf", {digit: ([(0, 0, 120, 350)], 300) for digit in "0123456789"})
    (die,) = make("--faces", "1,blank", "--font", font)
    assert max(extent(die.ink("1"))) == pytest.approx(die.entry["label_height_mm"], abs=0.02)


def test_wide_numerals_are_condensed_before_the_die_grows(make, font_file):
    font = font_file("wide.ttf", {"1": ([(0, 0, 1150, 700)], 1300)})
    (die,) = make("--faces", ",".join(["11"] * 20), "--font", font)
    assert (die.size, len(die.parts("11"))) == (20, 2)
    assert die.parts("11")[0].area() < 0.8 * 1150 / 700 * die.entry["label_height_mm"] ** 2


def test_roman_numerals(make):
    (die,) = make("d20", "--numerals", "roman")
    (typed,) = make("--faces", ",".join(ROMAN))
    assert die.size == 20
    for number, text in enumerate(ROMAN, start=1):
        assert die.ink(str(number)).area() == pytest.approx(typed.ink(text).area(), rel=1e-3)
    large = (in_numerals(Mark(Kind.NUMERAL, str(n)), "roman").text for n in (49, 90, 444, 3999))
    assert list(large) == ["XLIX", "XC", "CDXLIV", "MMMCMXCIX"]


def test_what_roman_numerals_cannot_write_is_said(make, refuse):
    assert "cannot write 0," in make("--faces", "0,1", "--numerals", "roman")[0].notes
    assert "no face shows a numeral" in refuse(2, "--faces", "A,B", "--numerals", "roman")


@pytest.mark.parametrize(("name", "widest"), [("d17", 38), ("d34", 40), ("d50", 58)])
def test_labels_run_the_long_way_on_kites_and_keep_the_die_small(make, name, widest):
    (die,) = make(name)
    assert pdist(die.mesh.convex_hull.vertices).max() <= widest
    assert die.entry["meets_profile"]


def test_a_minus_is_a_minus_and_not_a_hyphen(make):
    (die,) = make("--faces", "-1,text:−1,text:-1,0.5,1,2")
    typed, real, hyphen = (
        die.ink(next(i for i, f in enumerate(die.faces) if (f["text"], f["kind"]) == wanted)).area()
        for wanted in (("-1", "numeral"), ("−1", "text"), ("-1", "text"))
    )
    assert typed == pytest.approx(real, rel=1e-3)
    assert typed > 1.01 * hyphen
    assert len(die.parts("0.5")) == 3


def test_words_break_into_lines(make):
    (die,) = make("--faces", "GO HOME NOW,blank")
    assert len(die.parts("GO HOME NOW")) == 9
    assert max(extent(die.ink("GO HOME NOW"))) < 1.3 * min(extent(die.ink("GO HOME NOW")))


def test_suits_a_star_and_a_skull_fit_an_ordinary_cube(make):
    (die,) = make("--faces", "♠,♥,♦,♣,★,☠", formats="stl,step")
    assert die.size == 16
    assert [len(die.parts(sign)) for sign in "♠♥♦♣★☠"] == [1, 1, 1, 1, 1, 2]
    assert die.narrowest() >= 0.5
    assert "symbol font" not in die.notes


def test_accents_stand_clear_of_their_letters(make):
    (die,) = make("--faces", "É,Ñ,i,E\u0301,Ç,A")
    assert die.size == 16
    assert [len(die.parts(text)) for text in ("É", "Ñ", "i", "Ç")] == [2, 2, 2, 1]
    # A letter and a combining accent are the same label as the accented letter.
    typed, combined = (index for index, face in enumerate(die.faces) if face["text"] == "É")
    assert len(die.parts(typed)) == len(die.parts(combined)) == 2
    assert die.ink(combined).area() == pytest.approx(die.ink(typed).area(), rel=1e-3)


def test_the_usual_sizes_are_kept_with_flat_round_every_mark(make):
    dice = make("rpg") + make("tatham")
    assert [die.size for die in dice] == [18, 16, 15, 16, 16, 18, 20, 16, 16]
    for die in dice[1:]:
        least = 1.0 if die.entry["shape"] == "cube" else 0.3
        assert min(map(die.border, range(len(die.faces)))) >= least, die.entry["name"]
        # The judge counts only walls that are nearly parallel, and so may find a little more.
        assert -0.016 <= die.narrowest() - die.entry["narrowest_mm"] <= 0.1 * die.narrowest()


def test_labels_on_narrow_faces_keep_away_from_the_edges(make):
    (die,) = make("d22", "--edge", "sharp")
    assert min(map(die.border, range(22))) >= 0.48
