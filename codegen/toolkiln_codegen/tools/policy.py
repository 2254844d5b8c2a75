"""Applies one tool's overlay entry to its arguments."""

from typing import Any

from toolkiln_codegen.api import Schema
from toolkiln_codegen.overlay.faults import Faults, hint, quoted
from toolkiln_codegen.overlay.model import ToolSection
from toolkiln_codegen.tools.arguments import Argument
from toolkiln_codegen.tools.schemas import Definitions
from toolkiln_codegen.tools.validation import objection
from toolkiln_codegen.yaml12 import Trail

_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}


class Policy:
    """Trails here start at the tool's entry."""

    def __init__(self, name: str, section: ToolSection, arguments: list[Argument], faults: Faults) -> None:
        self.name = name
        self.section = section
        self.arguments = arguments
        self.faults = faults
        self._by_name = {argument.name: argument for argument in arguments}

    def at(self, *trail: str | int) -> Trail:
        return ("tools", self.name, *trail)

    def fault(self, trail: Trail, message: str) -> None:
        self.faults.add(self.at(*trail), message)

    def argument(self, name: str, *trail: str | int, visible: bool = True) -> Argument | None:
        """By the name that it has without the overlay, or else by the one that the overlay gives it."""
        found = self._by_name.get(name)
        if found is None:
            sharing = [quoted(argument.name) for argument in self.arguments if argument.wire_name == name]
            advice = f"; write {' or '.join(sharing)}" if sharing else hint(name, self._by_name)
            self.fault(trail, f"{self.name} has no argument {quoted(name)}{advice}")
        elif visible and not found.visible:
            self.fault(trail, f"{quoted(name)} is hidden, so it cannot be under `{trail[0]}` too; remove one of them")
            return None
        return found

    def apply(self, definitions: Definitions, reserved: list[str]) -> None:
        self._rename(reserved)
        for name, value in self.section.hidden.items():
            if argument := self.argument(name, "hidden", name, visible=False):
                argument.hidden = self._checked(value, argument, definitions, ("hidden", name))
        for name, change in self.section.arguments.items():
            if argument := self.argument(name, "arguments", name):
                argument.own_description = change.description
                if "default" in change.model_fields_set:
                    trail = ("arguments", name, "default")
                    argument.default = self._checked(change.default, argument, definitions, trail)

    def dependencies(self) -> Schema:
        """`requires` and `requires_one_of`, as keywords of the input schema."""
        every = self._dependents("requires", self.section.requires)
        some = self._dependents("requires_one_of", self.section.requires_one_of)
        keywords = {
            "dependentRequired": {
                name: [other.name for other in others if not other.supplied] for name, others in every.items()
            },
            "dependentSchemas": {
                name: {"anyOf": [{"required": [other.name]} for other in others]}
                for name, others in some.items()
                if not any(other.supplied for other in others)
            },
        }
        return {keyword: rules for keyword, rules in keywords.items() if rules}

    def _dependents(self, key: str, rules: dict[str, list[str]]) -> dict[str, list[Argument]]:
        found = {}
        for name, names in rules.items():
            argument = self.argument(name, key, name)
            others = [self.argument(other, key, name, names.index(other)) for other in dict.fromkeys(names)]
            if argument:
                found[argument.name] = [other for other in others if other]
        return found

    def _rename(self, reserved: list[str]) -> None:
        for name, change in self.section.arguments.items():
            if change.name is None or change.name == name or name not in self._by_name:
                continue
            if change.name in self._by_name or change.name in reserved:
                self.fault(("arguments", name, "name"), f"{self.name} already has an argument {quoted(change.name)}")
            else:
                self._by_name[change.name] = self._by_name[name]
                self._by_name[name].name = change.name

    def _checked(self, value: Any, argument: Argument, definitions: Definitions, trail: Trail) -> Any:
        """The reading of an overlay's value that the argument's schema takes: an unquoted `007` may be text."""
        readings = [value]
        if isinstance(value, int | float):
            readings.append(self.faults.located.texts[self.at(*trail)])
        elif isinstance(value, str) and value.lower() in _SWITCHES:
            readings.append(_SWITCHES[value.lower()])
        objections = [objection(reading, argument.schema, definitions) for reading in readings]
        if None in objections:
            return readings[objections.index(None)]
        self.fault(trail, f"the value for {quoted(argument.name)} does not fit the document: {objections[0]}")
        return value
