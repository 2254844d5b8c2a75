"""Gathers what is wrong with an overlay, so that one run reports all of it."""

from dataclasses import dataclass, field

from toolkiln_codegen.trails import Trail
from toolkiln_codegen.yaml12 import Located


@dataclass
class Faults:
    file: str
    located: Located = field(default_factory=Located)
    _found: list[tuple[int, str]] = field(default_factory=list)
    _unread: set[Trail] = field(default_factory=set)

    def line(self, trail: Trail) -> int:
        """The line of a key, or of the nearest key above it that the file has."""
        prefixes = (trail[:length] for length in range(len(trail), -1, -1))
        return next((self.located.lines[prefix] for prefix in prefixes if prefix in self.located.lines), 0)

    def place(self, trail: Trail) -> str:
        return self._place(self.line(trail))

    def add(self, trail: Trail, message: str, line: int = 0) -> None:
        if not self.is_unread(trail):
            self._found.append((line or self.line(trail), message))

    def give_up(self, trail: Trail) -> None:
        """Marks a part that could not be read. Faults that only follow from its absence are not reported."""
        self._unread.add(trail)

    def is_unread(self, trail: Trail) -> bool:
        return any(trail[:length] in self._unread for length in range(len(trail) + 1))

    @property
    def messages(self) -> list[str]:
        return [f"{self._place(line)}: {message}" for line, message in sorted(set(self._found))]

    def _place(self, line: int) -> str:
        return f"{self.file}:{line}" if line else self.file
