"""The one set of rules that every template is read by."""

from collections.abc import Callable

from jinja2 import Environment, PackageLoader, StrictUndefined


def templates(package: str, **filters: Callable[..., object]) -> Environment:
    """Those in a package's `templates` folder."""
    environment = Environment(
        loader=PackageLoader(package),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters.update(filters)
    return environment
