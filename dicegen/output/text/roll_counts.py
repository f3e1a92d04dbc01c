"""Real or simulated rolls as a table, and the result of their test in words."""

from dicegen.model.errors import quoted
from dicegen.output.text.tables import format_table
from dicegen.probability.goodness_of_fit import CONFIDENCE, POWER, SIGNIFICANCE, Fit, biased_chance
from dicegen.probability.roll_counts import RollCounts

_BAR_WIDTH = 28
_MOST_ROWS = 1000
_CLOSE_TO_FAILING = 0.05
_METHODS = {"chi-squared": "", "exact": ", counted exactly", "simulated": ", by simulation"}


def count_lines(tally: RollCounts, bar: str) -> list[str]:
    """Return the table of results, with bars drawn in the character `bar`.

    Of very many results, it has only those that came up.
    """
    shown = [r for r, count in tally.counts.items() if count or len(tally.counts) <= _MOST_ROWS]
    highest = max(tally.counts.values()) or 1
    rows = [("Result", "Rolls", "Share", f"{CONFIDENCE:.0%} interval", "Intended", "")]
    for result in shown:
        count, (low, high) = tally.counts[result], tally.interval(result)
        shares = f"{tally.share(result):.2%}", f"{low:.2%} to {high:6.2%}"
        drawn = bar * round(_BAR_WIDTH * count / highest)
        rows.append((result, f"{count:,}", *shares, f"{float(tally.intended[result]):.2%}", drawn))
    return format_table(rows, ">>>>><")


def verdict_sentences(tally: RollCounts) -> list[str]:
    """Return whether the rolls fit the intended odds, and the least bias that they could show."""
    if len(tally.counts) < 2:
        return ["There is only one result, so there is nothing to test."]
    if (test := tally.test) is None:
        return ["Too few rolls to test the odds: so few could never show a bias."]
    rolls = f"These {tally.counted:,} rolls"
    if test.passed:
        is_close = test.p_value < _CLOSE_TO_FAILING
        sentences = [
            f"{rolls} are consistent with the intended odds. "
            "Dice with those odds would be at least "
            f"this far from them in {test.p_value:.{1 if is_close else 0}%} of such tests."
            + (" That is close to failing, so a new test is worth making." if is_close else "")
        ]
    else:
        rarity = "under 0.1%" if test.p_value < 0.001 else f"only {test.p_value:.2%}"
        sentences = [
            f"{rolls} are NOT consistent with the intended odds. "
            "Dice with those odds would be "
            f"this far from them in {rarity} of such tests.",
            _furthest_result(tally),
        ]
    if (bias := test.detectable_bias) is None:
        return [*sentences, "So few rolls could miss even the largest bias."]
    return [
        *sentences,
        f"The smallest detectable bias is {100 * bias:.2g} percentage points: a result that comes "
        f"up {bias_in_words(test.highest_chance, bias)} would fail {POWER:.0%} of such tests. "
        "A smaller bias could go unseen.",
    ]


def bias_in_words(chance: float, bias: float) -> str:
    """Return a chance with and without a bias, as in "25.0% of the time in place of 16.7%"."""
    digits = 1 if bias >= 0.005 else 3
    return f"{biased_chance(chance, bias):.{digits}%} of the time in place of {chance:.{digits}%}"


def statistic_sentence(test: Fit) -> str:
    """Return the figures of the test, for a reader who knows statistics."""
    freedom = f"{test.degrees_of_freedom} degree{'s' if test.degrees_of_freedom > 1 else ''}"
    p_value = "p < 0.001" if test.p_value < 0.001 else f"p = {test.p_value:.2g}"
    return (
        f"Pearson's chi-squared is {test.chi_squared:.1f} on {freedom} of "
        f"freedom: {p_value}{_METHODS[test.method]}. The test fails below {SIGNIFICANCE:g}."
    )


def _furthest_result(tally: RollCounts) -> str:
    expected = {result: tally.counted * chance for result, chance in tally.intended.items()}
    result = max(expected, key=lambda r: (tally.counts[r] - expected[r]) ** 2 / expected[r])
    name, count = result if result.isdigit() else quoted(result), tally.counts[result]
    return (
        f"The result that is furthest off is {name}. It came up "
        f"{'once' if count == 1 else f'{count:,} times'}, against an expected "
        f"{float(expected[result]):,.1f}."
    )
