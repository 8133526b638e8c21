"""Every edit operation by name. An operation is JSON: `op`, `file` and the function's arguments."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

from designer.engine.hot import codes
from designer.engine.hot.edits import (
    add,
    clipboard,
    connect,
    delete,
    extract,
    inline,
    rename,
    scale,
    values,
)
from designer.engine.hot.edits.context import Context
from designer.engine.hot.placing.keeping import keep
from designer.engine.model.context import splice
from designer.engine.source.limits import InputError


def _keeping_meaning(function: Callable[..., object]) -> Callable[..., object]:
    @wraps(function)
    def guarded(context: Context, **arguments: Any) -> None:
        before = {own.rule for own in context.analysis.errors} | {codes.NESTED_ERRORS.id}
        function(context, **arguments)
        if new := [own for own in context.analysis.errors if own.rule not in before]:
            message = f"Heat would refuse the result, so nothing was changed. {new[0].message}"
            raise InputError(message)

    return guarded


OPERATIONS: dict[str, Callable[..., object]] = {
    "splice": splice,
    "set": values.set_value,
    "unset": values.unset,
    "add_entry": values.add_entry,
    "add_resource": add.add_resource,
    "add_connected": connect.add_connected,
    "connect": connect.connect,
    "disconnect": delete.disconnect,
    "depend": add.depend,
    "rename": rename.rename,
    "delete": delete.delete,
    "paste": clipboard.paste,
    "extract_parameter": _keeping_meaning(values.extract_parameter),
    "extract_template": _keeping_meaning(extract.extract_template),
    "inline_template": _keeping_meaning(inline.inline_template),
    "scale": scale.scale,
    "keep": keep,
    "move_metadata": values.move_metadata,
}
