"""Makes a document's text fit for one line of a terminal or a comment."""


def printable(text: str) -> str:
    """Line breaks, escape sequences and direction marks are spelled out, as in a Python string."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
