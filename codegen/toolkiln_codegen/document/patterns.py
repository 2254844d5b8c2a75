"""Rewrites other languages' regular expressions as the ECMAScript ones that JSON Schema wants."""

import re
from functools import cache

import jsonschema_rs

_ANCHORS = {r"\A": "^", r"\Z": "$", r"\z": "$"}
_TOKEN = re.compile(r"\\[pPu]\{[^{}]*\}|\\.|\[\^?(?:\\.|[^\]\\])*\]?|\{\d*,?\d*\}|\(\?P<|.", re.DOTALL)
_CLASS_TOKEN = re.compile(r"(\\[wdsWDS])-(?!\]$)|-(\\[wdsWDS])|\\.", re.DOTALL)


@cache
def usable_pattern(pattern: str) -> str | None:
    """None when the validator cannot compile it even after repair."""
    if literal := re.fullmatch(r"/(\^.*|.*\$)/([gimsu]*)", pattern, re.DOTALL):  # As written in JavaScript source.
        if set(literal[2]) - set("gu"):
            return None
        pattern = literal[1]
    foreign = any(anchor in pattern for anchor in _ANCHORS)
    if not foreign and _compiles(pattern):
        return pattern
    repaired = _TOKEN.sub(_repair, pattern)
    return repaired if _compiles(repaired) else None


def _repair(match: re.Match[str]) -> str:
    token = match[0]
    if token.startswith("["):
        # A hyphen beside a class such as `\w` is a hyphen, not a range.
        return _CLASS_TOKEN.sub(lambda part: rf"{part[1] or part[2]}\-" if part.lastindex else part[0], token)
    if token.startswith("{,"):
        return "{0" + token[1:]
    return {**_ANCHORS, "{": r"\{", "}": r"\}", "(?P<": "(?<"}.get(token, token)


def _compiles(pattern: str) -> bool:
    try:
        jsonschema_rs.Draft202012Validator({"pattern": pattern})
    except ValueError:
        return False
    return True
