"""Quotes the words of a command, so that the user can paste it into a shell."""

import re
import shlex
import sys
from collections.abc import Sequence


def shell_words(words: Sequence[str]) -> str:
    """Return the words as one line, quoted for this system's shell."""
    return " ".join(map(windows_word if sys.platform == "win32" else shlex.quote, words))


def windows_word(word: str) -> str:
    """Return a word in double quotes, unless it is plain in both Command Prompt and PowerShell.

    `subprocess.list2cmdline` would leave `>`, `#` and brackets for the shell to act on.

    >>> print(*map(windows_word, ["--size", "5d10>=8", "#ff0000", "a,b"]))
    --size "5d10>=8" "#ff0000" "a,b"
    """
    if re.fullmatch(r"[\w./\\:=+%-]+", word):
        return word
    # A backslash is special only before a quotation mark.
    escaped = re.sub(r'(\\*)("|\Z)', lambda found: 2 * found[1] + 2 * found[2], word)
    return f'"{escaped}"'
