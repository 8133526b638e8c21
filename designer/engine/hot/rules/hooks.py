"""How a rule asks to be run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from designer.engine.hot.catalogue import ResourceType
    from designer.engine.hot.instances import Props
    from designer.engine.hot.stack import Stack

    TypeCheck = Callable[[Props], None]
    StackCheck = Callable[[Stack], None]

ANY_NEUTRON = "any Neutron type"
_FOR_TYPE: dict[str, list[TypeCheck]] = defaultdict(list)
_FOR_STACK: list[StackCheck] = []


def on_type(*names: str) -> Callable[[TypeCheck], TypeCheck]:
    """Run on each use of these types, or of one that inherits from them, also in a group."""

    def register(check: TypeCheck) -> TypeCheck:
        for name in names:
            _FOR_TYPE[name].append(check)
        return check

    return register


def on_stack(check: StackCheck) -> StackCheck:
    """Run on each stack, once all of its resources are checked."""
    _FOR_STACK.append(check)
    return check


def check_instance(kind: ResourceType, props: Props) -> None:
    for name in (*kind.lineage, ANY_NEUTRON) if kind.neutron else kind.lineage:
        for check in _FOR_TYPE.get(name, ()):
            check(props)


def check_stack(stack: Stack) -> None:
    for check in _FOR_STACK:
        check(stack)
