"""Functions that read a parameter, a resource or a file."""

from __future__ import annotations

from typing import Any

from designer.engine.hot import attributes, codes
from designer.engine.hot.bindings import unset
from designer.engine.hot.functions.call import Call
from designer.engine.hot.values import UNKNOWN, Unknown, may_be
from designer.engine.model.diagnostics import Severity
from designer.engine.source.bundle import resolve
from designer.engine.source.tree import Node, child, plain, string


def get_param(call: Call) -> Any:
    arguments = call.ev.value(call.argument)
    name, *path = arguments if isinstance(arguments, list) and arguments else [arguments]
    if not name or not may_be(name, "string", "list"):
        call.fail("takes a parameter's name, or a list that starts with one")
    if not isinstance(name, str):
        return UNKNOWN
    value = _parameter(call, name, child(call.argument, 0) or call.argument)
    for index, step in enumerate(path, 1):
        if _is_never_found(call, value, step, child(call.argument, index) or call.key):
            return UNKNOWN
        value = select(value, step, missing="")
    return value


def _parameter(call: Call, name: str, node: Node) -> Any:
    ev = call.ev
    binding = ev.ask("parameter", name)
    declared = ev.scope.template.parameters
    if binding is None:
        message = f"There is no parameter {name}."
        if name in ev.scope.template.resources:
            message += " That is a resource: use get_resource."
        ev.found.unknown(
            codes.UNKNOWN_PARAMETER, node, name, ev.scope.bindings, message, ev.failure
        )
        return UNKNOWN
    if binding.secret:
        ev.secrets.append((name, node))
    if ev.found.dormant and name in declared:
        # This part is read only with other values than the ones at hand.
        return unset(declared[name], certain=False)
    return binding.value


def _is_never_found(call: Call, value: Any, step: Any, node: Node) -> bool:
    if not isinstance(step, str):
        return False
    word = call.ev.index_word
    if word and word in step:
        message = (
            f'{call.name} runs before {word} is filled in, so this gives "". Pass the whole '
            "value and the index to a nested template, and look it up there."
        )
    elif may_be(value, "list") and not may_be(value, "map") and not step.lstrip("-").isdigit():
        message = f'This is a list, and "{step}" is not a position in it, so the result is "".'
    else:
        return False
    call.ev.found.add(codes.EMPTY_PATH, node, message)
    return True


def select(value: Any, step: Any, missing: Any) -> Any:
    if type(value) is Unknown or type(step) is Unknown:
        return UNKNOWN
    try:
        return value[step] if isinstance(value, dict) else value[int(step)]
    except (KeyError, IndexError, TypeError, ValueError, OverflowError):
        return missing


def get_resource(call: Call) -> Any:
    name = call.ev.value(call.argument)
    if not may_be(name, "string"):
        call.fail("takes the name of a resource")
    if not isinstance(name, str):
        return UNKNOWN
    header = find_resource(call, name, call.argument, static=False)
    if header is None:
        return UNKNOWN
    call.ev.use("reference", name, call.argument)
    return Unknown("string", "late" if header.type and header.type.late_id else "set", name)


def find_resource(call: Call, name: str, node: Node, *, static: bool) -> Any:
    ev = call.ev
    header = ev.ask("resource", name)
    if header is None:
        template, message = ev.scope.template, f"There is no resource {name}."
        if name in template.parameters:
            message += " That is a parameter: use get_param."
        severity: Severity | None = None if static or ev.label != "output" else "warning"
        ev.found.unknown(codes.UNKNOWN_RESOURCE, node, name, template.resources, message, severity)
    return header


def get_attr(call: Call) -> Any:
    ev = call.ev
    least = 1 if ev.version.since("2015-10-15") else 2
    name, *path = call.positional("[resource, attribute, key or index…]", least)
    if not may_be(name, "string") or (path and not may_be(path[0], "string")):
        call.refuse("takes names: [resource, attribute]")
    if not isinstance(name, str):
        return UNKNOWN
    node = child(call.argument, 0) or call.key
    header = find_resource(call, name, node, static=True)
    if header is None:
        return UNKNOWN
    attribute = path[0] if path and isinstance(path[0], str) else ""
    ev.use("attribute", name, node, attribute)
    if attribute and header.type:
        attributes.check(ev, name, header.type, attribute, child(call.argument, 1) or node)
    for index, step in enumerate(path[1:], 2):
        _is_never_found(call, UNKNOWN, step, child(call.argument, index) or node)
    # The kinds that Heat declares for attributes are only advice, and some are wrong.
    result = Unknown("any" if path else "map", "late", name, attribute or "*")
    if attribute == "value" and header.type and header.type.name == "OS::Heat::Value":
        return _stored_value(call, name, path[1:], result)
    return result


def _stored_value(call: Call, name: str, path: list[Any], late: Unknown) -> Unknown:
    """It stays late, but what it will be is known and can be checked."""
    value, secret = call.ev.ask("value", name)
    if secret:
        call.ev.secrets.append((secret, call.argument))
    for step in path:
        value = select(value, step, missing=None)
    if value is None or type(value) is Unknown or call.ev.found.dormant:
        return late
    return Unknown("any", "late", name, "value", options=(value,))


def ref(call: Call) -> Any:
    """CloudFormation's one function for both resources and parameters."""
    name = string(call.argument)
    if name is None:
        call.refuse("takes the name of a resource or a parameter")
    if call.ev.ask("resource", name) is not None:
        return get_resource(call)
    return _parameter(call, name, call.argument)


def get_file(call: Call) -> Any:
    written = string(call.argument)
    if written is None:
        computed = call.ev.value(call.argument)
        if not may_be(computed, "string"):
            call.fail("takes the path of a file")
        message = (
            "get_file needs the path written out: the client sends only files that it can see."
        )
        call.ev.found.add(codes.ARGUMENTS, call.key, message, "warning")
        return Unknown("string")
    file = call.ev.ask("file", resolve(call.ev.scope.template.path, written))
    return file.raw if file is not None and file.is_text and file.data else Unknown("string")


def resource_facade(call: Call) -> Any:
    words = call.ev.scope.template.words
    if call.name.startswith("Fn::"):
        allowed = ["Metadata", "DeletionPolicy", "UpdatePolicy"]
    else:
        allowed = [words.metadata, words.deletion_policy, words.update_policy]
    if string(call.argument) not in allowed:
        call.refuse(f"takes one of {', '.join(allowed)}")
    if call.ev.scope.depth == 0:
        message = f"{call.name} works only when this template is nested in another."
        call.ev.found.add(codes.ARGUMENTS, call.key, message, "warning")
    return Unknown("string" if string(call.argument) == allowed[1] else "map")


def find_in_map(call: Call) -> Any:
    path = call.positional("[mapping, key, key]", 3, 3)
    if not all(isinstance(step, str) for step in path):
        return UNKNOWN
    call.ev.found.volatile = True
    found = child(call.ev.scope.template.root, "Mappings", *path)
    if found is None:
        call.fail(f"finds nothing at {' / '.join(path)} in Mappings")
    return plain(found)


def get_zones(call: Call) -> Any:
    call.ev.value(call.argument)
    return Unknown("list")
