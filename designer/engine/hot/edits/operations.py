"""Every edit operation by name. An operation is JSON: `op`, `file` and the function's arguments."""

from __future__ import annotations

import inspect
from collections.abc import Callable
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
from designer.engine.source.limits import InputError

OPERATIONS: dict[str, Callable[..., object]] = {
    "splice": values.splice,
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
    "extract_parameter": values.extract_parameter,
    "extract_template": extract.extract_template,
    "inline_template": inline.inline_template,
    "scale": scale.scale,
    "move_metadata": values.move_metadata,
}


_KEEP_MEANING = (extract.extract_template, inline.inline_template, values.extract_parameter)


def perform(context: Context, operation: dict[str, Any]) -> None:
    """Raises InputError, after which the workspace is to be thrown away."""
    arguments = {key: value for key, value in operation.items() if key not in ("op", "file")}
    function = OPERATIONS.get(operation.get("op", ""))
    if function is None:
        raise InputError(f"There is no operation {operation.get('op')}.")
    try:
        inspect.signature(function).bind(context, **arguments)
    except TypeError as error:
        raise InputError(f"{operation['op']}: {error}.") from error
    if function not in _KEEP_MEANING:
        function(context, **arguments)
        return
    before = {own.rule for own in context.analysis.errors} | {codes.NESTED_ERRORS.id}
    function(context, **arguments)
    if new := [own for own in context.analysis.errors if own.rule not in before]:
        raise InputError(f"Heat would refuse the result, so nothing was changed. {new[0].message}")
