"""Finishes the client's modules with the pinned ruff, whatever settings the user has."""

import subprocess
import tempfile
from pathlib import Path

from ruff import find_ruff_bin  # type: ignore[import-untyped]

from toolkiln_codegen.output.folder import MARK
from toolkiln_codegen.output.python import WIDTH

# A document's own words can be too long to wrap, or hold letters that look like others.
_EXCUSE = "# ruff: noqa: E501, RUF001, RUF002, RUF100\n"
_OPTIONS = ["--isolated", "--no-cache", "--quiet", "--no-respect-gitignore", "--target-version=py311"]


def formatted(files: dict[str, str]) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        places = {path: Path(folder, f"{number}.py") for number, path in enumerate(files)}
        for path, place in places.items():
            place.write_bytes(files[path].encode())
        command = [find_ruff_bin(), "format", *_OPTIONS, f"--line-length={WIDTH}", folder]
        subprocess.run(command, check=True)
        return {path: _headed(place.read_bytes().decode()) for path, place in places.items()}


def _headed(source: str) -> str:
    plain = source.isascii() and max(map(len, source.split("\n"))) <= WIDTH
    return f"# {MARK} Do not edit.\n{'' if plain else _EXCUSE}\n{source}"
