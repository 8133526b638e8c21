"""The schema of a property or parameter."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Kind = Literal["string", "integer", "number", "boolean", "list", "map", "any"]


class Constraint(NamedTuple):
    kind: Literal["range", "length", "modulo", "allowed_values", "allowed_pattern", "custom"]
    argument: Any
    description: str = ""


@dataclass(slots=True, eq=False)
class Field:
    kind: Kind
    required: bool = False
    default: Any = None
    constraints: tuple[Constraint, ...] = ()
    fields: dict[str, Field] | None = None
    """The keys of a map that has fixed ones."""
    item: Field | None = None
    update: Literal["in-place", "replace", "forbidden"] = "replace"
    status: str = "supported"
    successor: str | None = None
    """The sibling that this retired name is read as."""
    refers_to: str | None = None
    """What kind of cloud object the value names, such as `neutron.network`."""
    converts: bool = False
    """Text is accepted for a list or a map, as for the parameters of a nested template."""
    help: str = ""
    defaults: dict[str, Any] = field(init=False)
    needs: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        fields = self.fields or {}
        self.defaults = {
            name: own.default for name, own in fields.items() if own.default is not None
        }
        self.needs = tuple(
            name for name, own in fields.items() if own.required and own.default is None
        )
