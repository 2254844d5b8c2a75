"""Imports a generated model when it is first named, so that one endpoint does not cost every model."""

import keyword
import re
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")


def module_name(name: str) -> str:
    """Where a model or an endpoint lives: `IPAddress` in `ip_address`, `import` in `import_`."""
    module = _WORD_START.sub("_", name).lower()
    return f"{module}_" if keyword.iskeyword(module) or _WINDOWS_DEVICE.fullmatch(module) else module


def model_loader(package: str) -> Callable[[str], Any]:
    """The `__getattr__` of a generated `models` package."""

    def load(name: str) -> Any:
        module = f"{package}.{module_name(name)}"
        if not (name.isalnum() and name[0].isupper() and find_spec(module)):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        model = getattr(import_module(module), name)
        setattr(sys.modules[package], name, model)
        return model

    return load
