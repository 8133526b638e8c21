"""Add a node, or any other entry, valid as it stands."""

from __future__ import annotations

import posixpath
import re
from typing import Any

from designer.engine.model.words import snake
from designer.engine.source import bundle
from designer.engine.source.files import Splice
from designer.engine.source.limits import InputError
from designer.engine.tosca import loading, variables, versions
from designer.engine.tosca.edits.context import Context

MODELLING = "hotplate-modelling.yaml"
SETTINGS = "settings.yaml"


def modelling_profile(major: int) -> str:
    text = loading.shipped("modelling.yaml")
    if major == 1:
        return text
    text = re.sub(r"tosca\.\w+s\.", "", text).replace("occurrences", "count_range")
    text = text.replace(
        "      values:", "      # hotplate: ignore[tosca-portability]\n      values:"
    )
    text = text.replace("tosca_simple_yaml_1_3", versions.NEWEST)
    return text.replace("\n\n", f"\n\nimports:\n  - profile: {loading.SIMPLE_PROFILE}\n\n", 1)


def _create(context: Context, name: str, text: str) -> str:
    path = posixpath.join(posixpath.dirname(context.file), name)
    if context.workspace.get(path) is None:
        context.workspace.apply([Splice(path, 0, 0, text)])
    return path


def need_type(context: Context, kind: str, name: str) -> None:
    """The modelling profile is copied in on first use, so the design stays plain TOSCA."""
    if name.startswith("hotplate.") and not context.module.find(kind, name):
        path = _create(context, MODELLING, modelling_profile(context.module.major))
        context.append(["imports"], bundle.relative(context.file, path))


def add_resource(
    context: Context, type: str, name: str | None = None, properties: dict[str, Any] | None = None
) -> str:
    if not type.strip():
        raise InputError("Choose a type.")
    need_type(context, "node_type", type)
    name = name or context.fresh_name(snake(re.split(r"[.:]", type)[-1]))
    need_free(context, name, "resource")
    context.put(
        context.path("node_templates", name),
        {"type": type} | ({"properties": properties} if properties else {}),
    )
    context.select = [name]
    return name


def entries_of(context: Context, kind: str) -> dict[str, list[str | int]]:
    """The path of each entry of a kind."""
    own = context.topology
    sections = {
        "resource": "node_templates",
        "parameter": "inputs",
        "output": "outputs",
        "group": "groups",
        "relationship": "relationship_templates",
        "workflow": "workflows",
    }
    if kind == "policy":
        return {each.name: each.path for each in own.policies}
    if kind in sections:
        return {name: context.path(sections[kind], name) for name in own.section(sections[kind])}
    if kind.removesuffix("_type") in versions.KINDS and kind.endswith("_type"):
        return {name: [f"{kind}s", name] for name in own.module.section(f"{kind}s")}
    raise InputError(f"TOSCA has no {kind}.")


def need_free(context: Context, name: str, kind: str) -> None:
    context.need_usable(name)
    for own in ("resource", "group") if kind in ("resource", "group") else (kind,):
        if name in entries_of(context, own):
            raise InputError(f"The name {name} is taken.")


def add_entry(
    context: Context, kind: str, name: str, type: str | None = None, names: list[str] | None = None
) -> None:
    """`names` are the members of a group or a policy."""
    if kind == "variable":
        _add_variable(context, name)
        return
    need_free(context, name, kind)
    body: dict[str, Any]
    if kind in ("group", "policy"):
        need_type(context, f"{kind}_type", type or "")
        known = list(context.module.names(f"{kind}_type"))
        if not (type or known):
            context.put([f"{kind}_types", kind.title()], {"description": f"A {kind} of nodes."})
        members = [context.node(own).name for own in names or ()]
        body = {"type": type or next(iter(known), kind.title())}
        body |= {"members" if kind == "group" else "targets": members} if members else {}
        if kind == "group":
            context.put(context.path("groups", name), body)
        else:
            context.append(context.path("policies"), {name: body})
    elif kind.endswith("_type"):
        known = [own for own in context.module.names(kind) if own.endswith("Root")]
        parent = type or next(iter(known), None)
        context.put(
            [f"{kind}s", name], {"derived_from": parent} if parent else {"description": name}
        )
    elif kind in ("parameter", "output"):
        section, body = (
            ("inputs", {"type": "string"}) if kind == "parameter" else ("outputs", {"value": ""})
        )
        context.put(context.path(section, name), body)
    else:
        raise InputError(f"A {kind} is added in the text.")
    context.added = entries_of(context, kind)[name]


def _add_variable(context: Context, name: str) -> None:
    if not context.environments:
        context.environments = [_create(context, SETTINGS, "keyword_variables: {}\n")]
    editor = context.workspace.edit(context.environments[0])
    if editor.node("keyword_variables", name) or not variables.NAME.fullmatch(name):
        raise InputError("Choose a new name in capitals, such as NODE_TYPE.")
    editor.set(["keyword_variables", name], "")
