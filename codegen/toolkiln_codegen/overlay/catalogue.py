"""Finds the operation that an overlay names."""

from collections import defaultdict

from toolkiln_codegen.api import Api, Endpoint, Unbuildable
from toolkiln_codegen.overlay.faults import Faults, hint, quoted
from toolkiln_codegen.yaml12 import Trail


class Catalogue:
    def __init__(self, api: Api, faults: Faults) -> None:
        self._faults = faults
        self._named: dict[str, list[Endpoint | Unbuildable]] = defaultdict(list)
        self.entries: list[Endpoint | Unbuildable] = [*api.endpoints, *api.unbuildable]
        for entry in self.entries:
            for name in {entry.route, entry.operation_id or entry.route}:
                self._named[name].append(entry)

    def matches(self, reference: str) -> list[Endpoint | Unbuildable]:
        """`reference` is an operationId or "METHOD /path"."""
        method, _, path = reference.partition(" ")
        return self._named.get(reference) or self._named.get(f"{method.upper()} {path.strip()}", [])

    def reference(self, entry: Endpoint | Unbuildable) -> str:
        """The shortest way for an overlay to name an operation."""
        name = entry.operation_id
        return name if name and len(self._named[name]) == 1 else entry.route

    def find(self, reference: str, trail: Trail) -> Endpoint | Unbuildable | None:
        found = self.matches(reference)
        if len(found) > 1:
            routes = " or ".join(quoted(entry.route) for entry in found)
            self._faults.add(trail, f"{len(found)} operations have the id {quoted(reference)}; write {routes}")
        elif not found:
            choices = [entry.route if " /" in reference else self.reference(entry) for entry in self.entries]
            self._faults.add(trail, f"no operation {quoted(reference)}{hint(reference, choices)}")
        return found[0] if len(found) == 1 else None

    def endpoint(self, reference: str, trail: Trail) -> Endpoint | None:
        found = self.find(reference, trail)
        if isinstance(found, Unbuildable):
            self.refuse(found, trail)
            return None
        return found

    def refuse(self, entry: Unbuildable, trail: Trail) -> None:
        self._faults.add(
            trail,
            f"cannot build {quoted(entry.route)}: {entry.reason.rstrip('.')}. Mend the document, or leave it out in "
            f'the overlay with skip: {{{quoted(self.reference(entry))}: "the reason"}}',
        )
