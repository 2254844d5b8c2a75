"""A document's text as Python source. It only ever lands inside a string literal or a docstring."""

import re
import textwrap

# Controls, invisible and direction-changing marks, odd spaces and lone surrogates. The ranges are written out because
# `str.isprintable` changes with each Python's Unicode version.
_UNSEEN = (
    "\x00-\x1f\x7f-\xa0\xad\u061c\u1680\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ud800-\udfff\ufeff\ufffe\uffff"
)
_IN_LITERAL = re.compile(f'[\\\\"{_UNSEEN}]')
_IN_DOCSTRING = re.compile(f"[ {_UNSEEN}]+")
_WIDTH = 110


def literal(value: str | int) -> str:
    if not isinstance(value, str):
        return repr(value)
    escaped = _IN_LITERAL.sub(lambda found: '\\"' if found[0] == '"' else ascii(found[0])[1:-1], value)
    return f'"{escaped}"'


def lines(text: str, indent: str = "") -> list[str]:
    """Wrapped, with no space at either end. `indent` goes before each line that continues another."""
    wrapped = []
    for raw in re.split(r"\r\n|\r|\n", text):
        line = _IN_DOCSTRING.sub(" ", raw).strip(" ")
        if len(line) > _WIDTH - len(indent):
            wrapped += textwrap.wrap(
                line, _WIDTH - len(indent), subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
            )
        elif line or (wrapped and wrapped[-1]):
            wrapped.append(line)
    return wrapped[:-1] if wrapped and not wrapped[-1] else wrapped


def docstring(content: list[str], indent: str = "    ") -> str:
    """From what `lines` returns."""
    text = "\n".join(indent + line if line else "" for line in content).lstrip(" ")
    # mypy takes a line that starts with its marker as settings, even inside a string.
    text = re.sub(r'"(?=""|$)', r'\\"', text.replace("\\", "\\\\")).replace("\n# mypy:", "\n#  mypy:")
    return f'"""{text}\n{indent}"""' if len(content) > 1 else f'"""{text}"""'
