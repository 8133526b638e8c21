"""Every place in a template that names a resource, a parameter or a condition.

Found from the text alone, so that it works on a template with errors, and in every arm of an `if`.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from designer.engine.hot.template import Template
from designer.engine.source.tree import Alias, Map, Node, Part, Seq, child, items, string

Steps = tuple[str | int, ...]
_CALLS = {
    "get_resource": "resources",
    "get_attr": "resources",
    "Fn::GetAtt": "resources",
    "get_param": "parameters",
    "if": "conditions",
    "Fn::If": "conditions",
}
_LOGIC = ("not", "and", "or", "Fn::Not", "Fn::And", "Fn::Or")


class Mention(NamedTuple):
    section: str
    name: str
    node: Node
    """The name as it stands in the text, which may be an alias."""
    path: Steps
    """Of the call, or else of the name itself."""
    function: str = ""


def mentions(template: Template, *within: str) -> Iterator[Mention]:
    """Aliases are followed, so one node may come several times, with different paths."""
    node = child(template.root, *within)
    if node is not None:
        yield from _below(
            template, node, within, in_condition=within[:1] == (template.words.conditions,)
        )


def _names(section: str, written: Node, path: Steps, function: str = "") -> Iterator[Mention]:
    value = written.target if isinstance(written, Alias) else written
    if (name := string(value)) is not None:
        yield Mention(section, name, written, path, function)
    elif isinstance(value, Seq):
        for index, item in enumerate(value.written[:1] if function in _CALLS else value.written):
            if string(value.items[index]) is not None:
                yield from _names(section, item, path if function else (*path, index), function)


def _below(template: Template, node: Node, path: Steps, *, in_condition: bool) -> Iterator[Mention]:
    words = template.words
    for index, item in enumerate(items(node)):
        if isinstance(item, Map | Seq):
            test = in_condition or (index == 0 and path[-1] in ("if", "Fn::If"))
            yield from _below(template, item, (*path, index), in_condition=test)
    for name, _, value, written in node.entries.values() if isinstance(node, Map) else ():
        here = (*path, name)
        is_call = isinstance(node, Map) and len(node.entries) == 1 and len(path) > 1
        in_entry = len(path) == 2 and path[0] in (words.resources, words.outputs)
        if is_call and name in _CALLS:
            yield from _names(_CALLS[name], written, path, name)
        elif is_call and name == "Ref":
            section = "resources" if string(value) in template.resources else "parameters"
            yield from _names(section, written, path, name)
        elif is_call and in_condition and name in _LOGIC:
            yield from _names("conditions", written, path, name)
        elif in_entry and name == words.condition:
            yield from _names("conditions", written, here)
        elif (in_entry and name == words.depends_on) or (
            len(path) == 3 and name == "AllowedResources"
        ):
            yield from _names("resources", written, here)
        elif name == "parameters" and path[:1] == ("parameter_groups",):
            yield from _names("parameters", written, here)
        if isinstance(value, Map | Seq) and here != (words.parameters,):
            test = (
                in_condition
                or here == (words.conditions,)
                or (in_entry and name == words.condition)
            )
            yield from _below(template, value, here, in_condition=test)


def mentions_of(template: Template, section: str, names: set[str]) -> list[Mention]:
    """Skips the entries whose text cannot hold any of the names, which is most of a large file."""
    found = []

    @cache  # a file with anchors, or in JSON, is one part
    def may_hold(part: Part) -> bool:
        return len(names) > 20 or any(word in part.text for word in ("\\", *names))

    for top, pair in template.root.entries.items():
        parts = (
            [(top, key) for key in pair.value.entries] if isinstance(pair.value, Map) else [(top,)]
        )
        for within in parts if top != template.words.parameters else ():
            node = child(template.root, *within)
            if node and may_hold(node.part):
                below = mentions(template, *within)
                found += [own for own in below if own.section == section and own.name in names]
    return found
