"""The pieces that messages to the user are made of."""

import json
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches

_MOST_CHOICES = 12


def quoted(value: object) -> str:
    """On one line, and with nothing in it that a terminal would act on."""
    return json.dumps(value, ensure_ascii=not str(value).isprintable())


def closest(word: str, choices: Iterable[str]) -> str | None:
    folded = {choice.casefold(): choice for choice in choices}
    return next((folded[match] for match in get_close_matches(word.casefold(), folded, 1)), None)


def hint(word: str, choices: Iterable[str]) -> str:
    """The end of a message: the likeliest meaning of a word, else the choices if there are few."""
    choices = list(choices)
    if match := closest(word, choices):
        return f"; closest is {quoted(match)}"
    return f"; choose from {', '.join(map(quoted, choices))}" if 0 < len(choices) <= _MOST_CHOICES else ""


def few(names: Sequence[str], most: int, quote: Callable[[str], str] = str) -> str:
    """`a, b and 3 more`."""
    shown = ", ".join(map(quote, names[:most]))
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "..."
