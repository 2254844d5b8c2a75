"""Finds a document's operations, and settles their path templates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from toolkiln.errors import UsageError
from toolkiln_codegen.document.raw import Fault, Raw, as_dict, as_text
from toolkiln_codegen.document.references import References

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
TOKEN = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
"""What HTTP allows as a method or a header's name."""

_PLACEHOLDER = re.compile(r"\{((?:[^{}]|\{[^{}]*\})+)\}")


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    item: Raw
    operation: Raw
    fault: str = ""

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def operation_id(self) -> str | None:
        return as_text(self.operation.get("operationId")) or None


def find_routes(references: References) -> list[Route]:
    routes: dict[str, Route] = {}
    path = "paths"
    try:
        paths = references.follow(references.root.get("paths")) | as_dict(references.root.get("x-ms-paths"))
        for path, item in paths.items():
            for route in () if path.startswith("x-") else _routes(path, references.follow(item), references):
                if routes.setdefault(str(route), route) is not route:
                    raise Fault(f"{route} is described twice")
    except Fault as fault:
        raise UsageError(f"{path}: {fault}") from None
    return sorted(routes.values(), key=str)


def _routes(path: str, item: Raw, references: References) -> Iterator[Route]:
    path = path.strip()
    additional = as_dict(item.get("additionalOperations"))
    for key, given in (item | additional).items():
        method, fault = key if key in additional else key.upper(), ""
        if key in additional:
            if not TOKEN.fullmatch(key) or key.upper() == "CONNECT":
                fault = f"{key!r} is not a method that a gateway can send"
        elif key.lower() not in METHODS:
            if key.startswith("x-") or not as_dict(given).keys() & {"responses", "operationId"}:
                continue
            fault = f'"{key}" is not an OpenAPI method; correct it, or put it under additionalOperations'
        try:
            yield Route(method, path, item, references.follow(given), fault)
        except Fault as broken:
            yield Route(method, path, item, {}, str(broken))


@dataclass(frozen=True)
class Template:
    path: str
    names: list[str]
    """The path parameters, spelt as they are declared."""
    fixed_query: list[str]
    open_query: dict[str, str]
    """The query parameter that each placeholder stood for in a key such as `/a?page={number}` or `/a{?page}`."""


def read_template(key: str, declared: list[str]) -> Template:
    if re.match(r"https?://", key):
        raise Fault("a path must not name a server; patch it to start with /")
    listed = [name.strip("* ") for names in re.findall(r"\{[?&]([^{}]*)\}", key) for name in names.split(",")]
    open_query = {name: name for name in listed}
    path, hash_mark, fragment = re.sub(r"\{[?&][^{}]*\}", "", key).partition("#")
    if "/" in fragment[1:]:
        raise Fault('the path goes on after a "#", and that part is never sent')
    path, _, query = path.partition("?")
    if not {".", ".."}.isdisjoint(unquote(path).split("/")):
        raise Fault('a path must not have "." or ".." as a segment')
    pairs = list(filter(None, query.split("&")))
    fixed = [pair for pair in pairs if "{" not in pair]
    for pair in pairs:
        if placeholder := _PLACEHOLDER.search(pair):
            open_query[placeholder[1]] = unquote(pair.partition("=")[0]).strip("{}")

    def declared_name(written: str) -> str:
        """`{path+}`, `{*path}` and `{id:[0-9]+}` are routers' spellings of a plain parameter."""
        bare = re.split("[:=]", written.strip(":"))[0].strip("+*? ") or written
        alike = (name for name in declared if name.lower() == bare.lower())
        return written if written in declared else bare if bare in declared else next(alike, bare)

    path = re.sub(r"(?<=/):(\w+)", lambda match: f"{{{match[1]}}}" if match[1] in declared else match[0], path)
    path = _PLACEHOLDER.sub(lambda match: f"{{{declared_name(match[1])}}}", path)
    return Template(
        path + ("?" + "&".join(fixed) if fixed else "") + hash_mark + fragment,
        list(dict.fromkeys(_PLACEHOLDER.findall(path))),
        [unquote(pair.partition("=")[0]) for pair in fixed],
        open_query,
    )
