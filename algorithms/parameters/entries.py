"""A parameter as the help pages and the reference describe it."""

from __future__ import annotations

from dataclasses import dataclass

from .definitions import Definition


@dataclass(frozen=True)
class ParameterEntry:
    name: str
    label: str
    help: str
    choices: list[str]
    default: object
    is_required: bool

    @classmethod
    def of(cls, definition: Definition) -> ParameterEntry:
        default = definition.defaultValue()
        return cls(
            definition.name(),
            definition.description(),
            definition.help(),
            definition.options() if definition.type() == "enum" else [],
            default,
            default is None and not definition.flags() & definition.Flag.FlagOptional,
        )
