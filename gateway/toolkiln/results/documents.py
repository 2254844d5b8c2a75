"""Reads an upstream's JSON without changing a value."""

import codecs
import re
from typing import Any

import msgspec

from toolkiln.transport import Reply

_CHARSET = re.compile(r'charset\s*=\s*"?([\w.:-]+)', re.IGNORECASE | re.ASCII)


class _Spelt(float):
    """A number with more digits than a float keeps. It is written back as it came."""

    text: str


_Spelt.__name__ = "float"  # jmespath tells types apart by name.


def _fraction(text: str) -> float:
    if repr(number := float(text)) == text:
        return number
    spelt = _Spelt(text)
    spelt.text = text
    return spelt


decode = msgspec.json.Decoder(float_hook=_fraction).decode
decode_opaque = msgspec.json.Decoder(float_hook=msgspec.Raw).decode
"""Faster, for values that are only written out again: fractions stay text."""
encode = msgspec.json.Encoder(enc_hook=lambda number: msgspec.Raw(number.text)).encode


def dig(value: Any, path: str | None) -> Any:
    """Follows a dotted path. Raises LookupError where it leads nowhere."""
    for key in path.split(".") if path else ():
        if not isinstance(value, dict):
            raise LookupError
        value = value[key]
    return value


def text_of(reply: Reply) -> str:
    charset = _CHARSET.search(reply.content_type)
    try:
        text = reply.body.decode(charset[1] if charset else "utf-8", "replace")
        if charset and not text.isascii():
            text.encode()  # UTF-7 and others can spell half a surrogate pair, which no reply can carry.
    except (LookupError, UnicodeError):  # Or a charset that does not exist.
        text = reply.body.decode("utf-8", "replace")
    return text.removeprefix(codecs.BOM_UTF8.decode())
