"""Reading a condition such as `hit>=2 and not surge`, by recursive descent.

either  = both ("or" both)*
both    = negated ("and" negated)*
negated = "not" negated | sum (SIGN sum)*
sum     = product (("+" | "-") product)*
product = operand ("*" operand)*
operand = NUMBER | NAME | "count(" FACE ")" | "-" operand | "(" either ")"
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Literal, NamedTuple
from unicodedata import normalize

from dicegen.model.errors import BadInput, Code, quoted, suggest
from dicegen.probability.questions.conditions import (
    Condition,
    Connective,
    Inequality,
    Term,
    simplest_number,
)
from dicegen.probability.questions.vocabulary import RESULT, Vocabulary

MAX_LENGTH, MAX_CONDITIONS = 1000, 100
_MOST_NESTING = 20
_MOST_NAMES_TO_LIST = 25
_SIGN_SPELLINGS = {"≥": ">=", "=>": ">=", "≤": "<=", "=<": "<=", "==": "=", "≠": "!=", "<>": "!="}
_SIGN = r">=|<=|=>|=<|==|!=|<>|[<>=≥≤≠]"
_WORD_END = r"(?!\w)"
_NUMERAL = r"(?:[0-9]{1,15}/[1-9][0-9]{0,14}|[0-9]{0,15}\.[0-9]{1,15}|[0-9]{1,15})(?![\w.])"
_RANGE = r"[0-9]{1,15}\s*(?:[-–]|\.\.\.?|to)\s*[0-9]{1,15}\b(?!\s*[*×])"
QUOTED_NAME = r"\"[^\"]+\"|'[^']+'|“[^”]+”"
_EXAMPLE = "Write it like 'hit>=2 and surge>=1', or 'result>=10'"


class _Sum(NamedTuple):
    """A weighted sum of terms, and a constant."""

    weights: dict[Term, Fraction]
    constant: Fraction = Fraction()

    def plus(self, other: "_Sum", factor: Fraction | int) -> "_Sum":
        """Return this sum plus `factor` times the other."""
        weights = defaultdict(Fraction, self.weights)
        for term, weight in other.weights.items():
            weights[term] += factor * weight
        kept = {term: weight for term, weight in weights.items() if weight}
        return _Sum(kept, self.constant + factor * other.constant)

    @property
    def lone_term(self) -> Term | None:
        is_lone = list(self.weights.values()) == [1] and not self.constant
        return next(iter(self.weights)) if is_lone else None


def parse_conditions(
    written: str | Iterable[str], vocabulary: Vocabulary, field: str = "chance"
) -> dict[str, Condition]:
    """Return each condition by its text. A fault is refused with its place in the text."""
    texts = [written] if isinstance(written, str) else list(map(str, written))
    if not 1 <= len(texts) <= MAX_CONDITIONS:
        problem = f"`{field}` has {len(texts)} conditions"
        raise BadInput(problem, f"Give 1 to {MAX_CONDITIONS}", field, code="over-limit")
    if len(longest := max(texts, key=len)) > MAX_LENGTH:
        problem = f"the condition {quoted(longest)} has over {MAX_LENGTH:,} characters"
        raise BadInput(problem, "Shorten it", field, code="over-limit")
    return {text: _Parser(normalize("NFC", text), vocabulary, field).parse() for text in texts}


def _folded(name: str) -> str:
    """Return a name in one spelling of letter case and of word breaks, at the same length."""
    return "".join("-" if c in " _" else c.lower()[0] for c in name)


class _Parser:
    def __init__(self, text: str, vocabulary: Vocabulary, field: str) -> None:
        self._text, self._vocabulary, self._field = text.replace("\ufe0f", ""), vocabulary, field
        self._terms = {name.replace("\ufe0f", ""): t for name, t in vocabulary.terms.items()}
        self._at = self._depth = 0

    def parse(self) -> Condition:
        """Return the condition that the whole text spells."""
        whole = self._either()
        self._take("")
        if rest := self._text[self._at :]:
            raise self._refusal(f"{quoted(rest)} is not joined on by a sign, 'and' or 'or'")
        return self._as_condition(whole, 0)

    def _take(self, pattern: str) -> str | None:
        """Return the text that matches next, after any spaces, and move past it."""
        self._at += len(self._text[self._at :]) - len(self._text[self._at :].lstrip())
        found = re.compile(pattern, re.IGNORECASE).match(self._text, self._at)
        self._at = found.end() if found else self._at
        return found[0] if found else None

    def _either(self) -> Condition | _Sum:
        return self._joined("or", rf"or{_WORD_END}|\|\|?", self._both)

    def _both(self) -> Condition | _Sum:
        return self._joined("and", rf"and{_WORD_END}|&&?", self._negated)

    def _joined(
        self, word: Literal["and", "or"], pattern: str, part: Callable[[], Condition | _Sum]
    ) -> Condition | _Sum:
        """Parse one part, or several that are joined by `and` or `or`."""
        parts = [(self._at, part())]
        while self._take(pattern):
            parts.append((self._at, part()))
        if len(parts) == 1:
            return parts[0][1]
        return Connective(word, tuple(self._as_condition(each, at) for at, each in parts))

    def _negated(self) -> Condition | _Sum:
        """Parse a `not`, a chain of comparisons such as `1<x<4`, or a bare sum."""
        if self._take(rf"not{_WORD_END}|!(?!=)"):
            start = self._at
            return Connective("not", (self._as_condition(self._nested(self._negated), start),))
        start, left = self._at, self._sum()
        links: list[Condition] = []
        while sign := self._take(_SIGN):
            sign = _SIGN_SPELLINGS.get(sign, sign)
            if sign in ("=", "!=") and (span := self._take(_RANGE)):
                low, high = re.findall("[0-9]+", span)
                remedy = f"For a range, write it like {low}<=result<={high}"
                raise self._refusal(f"{span} may be a range or a difference", remedy, start)
            right = self._sum()
            links.append(
                self._compared(self._as_sum(left, start), sign, self._as_sum(right, start), start)
            )
            left = right
        return left if not links else links[0] if len(links) == 1 else Connective("and", (*links,))

    def _compared(self, left: _Sum, sign: str, right: _Sum, start: int) -> Inequality:
        """Return the comparison of two sums, rearranged as terms against a constant bound."""
        words = self._vocabulary.word_results
        for result, other in ((left.lone_term, right.lone_term), (right.lone_term, left.lone_term)):
            if result == RESULT and other and other.name in words and sign in ("=", "!="):
                return Inequality(((Term("result-is", other.name), 1),), sign, 1)
        difference = left.plus(right, -1)
        if not left.weights and not right.weights:
            remedy = "Name something to compare; count(6) is the number of dice that show a 6"
            raise self._refusal("this comparison does not depend on the roll", remedy, start)
        if RESULT in difference.weights and not self._vocabulary.has_numeric_result:
            remedy = f"Write it like result={words[0]}"
            raise self._refusal("the results are words, not numbers", remedy, start)
        weights = tuple((term, simplest_number(w)) for term, w in difference.weights.items())
        return Inequality(weights, sign, simplest_number(-difference.constant))

    def _sum(self) -> Condition | _Sum:
        """Parse products that are joined by + and -."""
        start, total = self._at, self._product()
        while sign := self._take(r"[-+−–]"):
            added = self._as_sum(self._product(), start)
            total = self._as_sum(total, start).plus(added, 1 if sign == "+" else -1)
        return total

    def _product(self) -> Condition | _Sum:
        """Parse operands that are multiplied. All but one must be numbers."""
        start, product = self._at, self._operand()
        while self._take(r"[*×]"):
            factors = self._as_sum(product, start), self._as_sum(self._operand(), start)
            number, other = sorted(factors, key=lambda factor: len(factor.weights))
            if number.weights:
                raise self._refusal("two counts are multiplied", "Multiply only by a number", start)
            product = _Sum({}).plus(other, number.constant)
        return product

    def _operand(self) -> Condition | _Sum:
        """Parse a count, a name, a number, a negative operand, or something in brackets."""
        if self._take(r"count\s*\("):
            return _Sum({self._counted_face(): Fraction(1)})
        start = self._at
        numeral = self._take(_NUMERAL)
        self._at = start
        if term := self._name(longer_than=len(numeral or "")):
            return _Sum({term: Fraction(1)})
        if numeral:
            self._at += len(numeral)
            return _Sum({}, Fraction(numeral))
        if self._take(r"[-−–]"):
            return _Sum({}).plus(self._as_sum(self._nested(self._operand), start), -1)
        if not self._take(r"\("):
            raise self._unknown_name()
        inner = self._nested(self._either)
        if not self._take(r"\)"):
            raise self._refusal("this bracket is not closed", "Add a ) where it ends", start)
        return inner

    def _nested(self, part: Callable[[], Condition | _Sum]) -> Condition | _Sum:
        """Parse `part` one level deeper, within the limit on nesting."""
        self._depth += 1
        if self._depth > _MOST_NESTING:
            raise self._refusal("it is nested too deeply", "Simplify it", code="over-limit")
        inner = part()
        self._depth -= 1
        return inner

    def _name(self, longer_than: int) -> Term | None:
        """Return the term for the longest known name that comes next, and move past it."""
        start = self._at
        if in_quotes := self._take(QUOTED_NAME):
            rest, whole = in_quotes[1:-1].removeprefix("icon:"), True
        else:
            self._take(r"icon:")
            rest, whole = self._text[self._at :], False
        folded = _folded(rest)

        def ends_there(name: str) -> bool:
            if whole:
                return len(rest) == len(name)
            return not re.fullmatch(r"\w\w", rest[len(name) - 1 : len(name) + 1])

        names = [n for n in self._terms if folded.startswith(_folded(n)) and ends_there(n)]
        name = max(names, key=lambda each: (len(each), rest.startswith(each)), default="")
        if len(name) <= longer_than:
            self._at = start
            return None
        self._at += 0 if whole else len(name)
        return self._terms[name]

    def _counted_face(self) -> Term:
        start, written = self._at, (self._take(r"[^()]*") or "").strip().strip("'\"")
        name = self._vocabulary.faces.get(written)
        if name is None:
            remedy = self._vocabulary.faces.suggestion(written)
            raise self._refusal(f"no face is {quoted(written)}", remedy, start, "unknown-name")
        if not self._take(r"\)"):
            raise self._refusal("this bracket is not closed", "Add a ) where it ends", start - 1)
        return Term("count", name)

    def _unknown_name(self) -> BadInput:
        start = self._at
        word = self._take(rf"{QUOTED_NAME}|(?:icon:)?\w+(?:-[^\W\d]\w*)*|[^\x00-\x7f]")
        if word is None or word.lower() in ("and", "or", "not"):
            return self._refusal("a name or a number is missing", at=start)
        word = word.strip("'\"“”").removeprefix("icon:")
        if refusal := self._vocabulary.refusals.get(word.lower()):
            return self._refusal(*refusal, start, "conflict")
        symbols_first = sorted(self._terms, key=lambda name: self._terms[name].kind != "symbol")
        listed = f"Use one of: {', '.join(symbols_first[:_MOST_NAMES_TO_LIST])}"
        remedy = suggest(word[:100], symbols_first[:2000], listed)
        return self._refusal(f"there is no symbol {quoted(word)}", remedy, start, "unknown-name")

    def _as_condition(self, node: Condition | _Sum, start: int) -> Condition:
        """Return a condition. A symbol alone means at least one of it."""
        if not isinstance(node, _Sum):
            return node
        if (term := node.lone_term) and term.kind in ("symbol", "count", "result-is"):
            return Inequality(((term, 1),), ">", 0)
        self._at = start
        self._take("")
        raise self._refusal("this is a number, and is compared with nothing")

    def _as_sum(self, node: Condition | _Sum, start: int) -> _Sum:
        if not isinstance(node, _Sum):
            raise self._refusal("a comparison is used as a number", at=start)
        return node

    def _refusal(
        self, cause: str, remedy: str = _EXAMPLE, at: int | None = None, code: Code = "bad-value"
    ) -> BadInput:
        """Return an error that quotes the condition and gives the position of the fault."""
        place = f"at character {1 + (self._at if at is None else at)}"
        problem = f"cannot read the condition {quoted(self._text)}: {place}, {cause}"
        return BadInput(problem, remedy, self._field, code=code)
