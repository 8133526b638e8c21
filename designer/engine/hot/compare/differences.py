"""Whether two terms will have the same value, given what happens to the resources they read."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from designer.engine.hot.compare.terms import Address, Ref, Term, dig

NO, MAYBE, YES = range(3)
_LABELS = {"name", "description", "metadata", "tags"}
# The properties that an attribute can follow, for the types whose attributes are read most.
_FOLLOWS = {
    "OS::Nova::Server": {"networks"},
    "OS::Neutron::Port": {"fixed_ips", "no_fixed_ips", "dns_name"},
    "OS::Neutron::FloatingIP": set(),
    "OS::Heat::TestResource": {"value"},
}
_CHOOSING = ("if", "lookup", "yaql", "condition", "filter", "map_merge", "Fn::Select")


class Difference(NamedTuple):
    level: int = NO
    cause: str = ""


SAME, OTHER = Difference(), Difference(YES)


@dataclass
class Fate:
    type: str = ""
    replaced: int = NO
    properties: dict[str, Difference] = field(default_factory=dict)
    stated: frozenset[str] = frozenset()
    """The properties that have a value on both sides."""
    outputs: dict[str, tuple[Any, Any, Difference]] | None = None
    members: list[Address] | None = None
    resized: int = NO


class Fates(dict[Address, Fate]):
    """Filled in the order of creation. A resource that is not here stays as it is."""

    def __init__(self) -> None:
        self._compared: dict[tuple[int, int], tuple[Difference, Any, Any]] = {}

    def differ(self, old: Any, new: Any) -> Difference:
        if not isinstance(new, dict | list):
            return self._differ(old, new)
        # All that read a parameter share its value. Holding the two keeps their ids in use.
        key = id(old), id(new)
        if key not in self._compared:
            self._compared[key] = self._differ(old, new), old, new
        return self._compared[key][0]

    def _differ(self, old: Any, new: Any) -> Difference:
        if isinstance(old, dict) and isinstance(new, dict):
            same = old.keys() == new.keys()
            return self._any((old[key], new[key]) for key in new) if same else OTHER
        if isinstance(old, list | tuple) and isinstance(new, list | tuple):
            return self._any(zip(old, new, strict=True)) if len(old) == len(new) else OTHER
        if isinstance(old, Ref) and isinstance(new, Ref):
            return self._references(old, new)
        if isinstance(old, Term) and isinstance(new, Term) and old.function == new.function:
            inner = self.differ(old.argument, new.argument)
            sure = new.function not in (*_CHOOSING, "parameter")
            return inner if sure or inner.level < YES else _undecided(inner.cause)
        if old is None or new is None or isinstance(old, Ref) or isinstance(new, Ref):
            return SAME if old is new else OTHER
        if isinstance(old, Term) or isinstance(new, Term):
            return _undecided()
        return SAME if old == new or repr(old) == repr(new) else OTHER

    def _any(self, pairs: Any) -> Difference:
        return max((self.differ(*pair) for pair in pairs), default=SAME)

    def _references(self, old: Ref, new: Ref) -> Difference:
        if old.address != new.address:
            return Difference(YES, f"it now reads {'/'.join(new.address)}")
        if self.differ(old.steps, new.steps).level:
            return OTHER
        return self._read(new.address, new.steps)

    def _read(self, address: Address, steps: tuple[Any, ...] | None) -> Difference:
        fate, name = self.get(address), "/".join(address)
        if fate is None:
            return SAME
        attribute = str(steps[0]) if steps else ""
        if attribute in fate.stated and not fate.replaced and fate.outputs is None:
            level = fate.properties.get(attribute, SAME).level
            return Difference(level, f"it reads {attribute} of {name}")
        if fate.replaced:
            verb = "is" if fate.replaced == YES else "may be"
            # An attribute that repeats an unchanged property comes out the same again.
            repeats = attribute in fate.stated and attribute not in fate.properties
            if repeats and fate.outputs is None:
                return SAME
            return Difference(fate.replaced, f"it reads {name}, which {verb} replaced")
        if fate.outputs is not None:
            return self._output(fate.outputs, steps, name)
        if steps is None:
            return SAME
        if fate.members is not None:
            inner = _of_member(steps)
            resized = Difference(fate.resized, f"it reads the members of {name}")
            return max([resized, *(self._read(own, inner) for own in fate.members)])
        moved = fate.properties.keys() - _LABELS
        if attribute not in ("", "show"):
            moved &= _FOLLOWS.get(fate.type, moved)
        return Difference(MAYBE, f"it reads {name}, which is updated") if moved else SAME

    def _output(
        self, outputs: dict[str, tuple[Any, Any, Difference]], steps: Any, name: str
    ) -> Difference:
        first, *rest = steps or ["OS::stack_id" if steps is None else ""]
        if steps is not None and str(first).startswith("resource."):
            _, inner, *attribute = first.split(".", 2)
            return self._read((*name.split("/"), inner), (*attribute, *rest) if attribute else None)
        found = outputs.get(first) if isinstance(first, str) else None
        if found is None:
            return (
                SAME if steps is None else max((own[2] for own in outputs.values()), default=SAME)
            )
        old, new, whole = found
        if whole.level and rest and not self.differ(old[1], new[1]).level:
            whole = self.differ(dig(old[0], rest), dig(new[0], rest))
        return Difference(whole.level, whole.cause or f"it reads {first} of {name}")


def _undecided(cause: str = "") -> Difference:
    return Difference(MAYBE, cause or "that depends on values that only a deployment has")


def _of_member(steps: tuple[Any, ...]) -> tuple[Any, ...] | None:
    """What a group's attribute reads from each member."""
    first, *rest = steps or [""]
    if first in ("refs", "refs_map", "current_size"):
        return None
    if str(first).startswith("resource."):
        return (*first.split(".", 2)[2:], *rest) or None
    return tuple(rest) if first in ("attributes", "outputs", "outputs_list") else steps
