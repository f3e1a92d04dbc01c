"""The headings that say what a row or a column of recorded rolls holds, in lower case."""

import re

COUNT_HEADING = re.compile(
    r"(?:observed |roll )?(?:counts?|freq(?:uency)?|tally|observed|occurrences|quantity|qty|amount)"
    r"|times(?: \w+)?|how (?:many|often).*|(?:number|no\.?|#) of (?:rolls|throws|times).*"
)
# These may also stand over single results, as in a log of two dice and their total.
POSSIBLE_COUNT_HEADING = re.compile(r"rolls|throws|total|n")
FACE_HEADING = re.compile(r"results?|outcome|value|face|side|rolled|score|sum|total")
RESULT_HEADING = re.compile(rf"{FACE_HEADING.pattern}|roll")
INDEX_HEADING = re.compile(r"#|n[or]?|index|id|(?:roll|throw|trial|toss)(?: ?(?:#|no|number))?")
# Who rolled, or when.
LABEL_HEADING = re.compile(
    r"(?:pupil|student|child|person|player|pair|group|team|table|class|round|turn|trial|attempt"
    r"|set|test|week|session)(?: ?(?:#|no|number|id|name))?|date|day|time(?:stamp)?"
)
NUMBERED_ROLL_HEADING = re.compile(
    r"(?:roll|throw|toss|trial|try|go|die|dice) ?#?\d+"
    r"|(?:\d+(?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth)(?: (?:roll|throw|die|dice))?"
)
TOTAL_HEADING = re.compile(r"(?:grand |class |group )?totals?(?: \w+)?|sum|all|altogether")
# Numbers that were predicted or worked out, and not observed.
CALCULATED_HEADING = re.compile(
    r".*(?:%|[×*÷]|\b(?:cum(?:ul\w*)?|running|so far|per ?cent\w*|pct|rel(?:ative)?|proportions?"
    r"|share|fraction|ratio|prob(?:abilit\w+)?|odds|exp(?:ect\w*)?|predict\w*|theor\w+|guess\w*"
    r"|estimat\w+|average|mean|median|mode|range|diff(?:erence)?|rank|angle|cf|fx|\w+ x \w+)\b).*"
)
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split())}
_NUMBER = re.compile(rf"\b(\d+|{'|'.join(_NUMBERS)})(?:['’]?s|es)?\b")
# "Ones", "1s" and "Face 1" name a result, whereas "1" and "Score 1" may number the rolls.
FACE_NAME_HEADING = re.compile(
    rf"(?:(?:number|no\.?|#) of |how many )?(?:\d+['’]?s|(?:{'|'.join(_NUMBERS)})(?:e?s)?)"
    r"|(?:face|side) ?\d+|\d+ (?:dot|pip|spot)s?"
)


def heading_key(text: str) -> str:
    """Return a heading in lower case, without the punctuation around it."""
    return " ".join(text.casefold().replace("_", " ").strip(" .:*").split())


def number_in_heading(text: str) -> str | None:
    """Return the one number in a heading such as "Sixes", unless it numbers a roll or a group."""
    key = heading_key(text)
    if NUMBERED_ROLL_HEADING.fullmatch(key) or LABEL_HEADING.match(key):
        return None
    found = _NUMBER.findall(re.sub(r"^(face|side)", r"\1 ", key))
    return _NUMBERS.get(found[0], found[0]) if len(found) == 1 else None
