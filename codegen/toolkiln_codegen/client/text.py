"""A document's text as Python source. It only ever lands inside a string literal or a docstring."""

import re
import textwrap

from toolkiln_codegen.output.python import BLANKS, string

_WIDTH = 110


def literal(value: str | int) -> str:
    return string(value) if isinstance(value, str) else repr(value)


def lines(text: str, indent: str = "") -> list[str]:
    """Wrapped, with no space at either end. `indent` goes before each line that continues another."""
    wrapped = []
    for raw in re.split(r"\r\n|\r|\n", text):
        line = BLANKS.sub(" ", raw).strip(" ")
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
