"""What the text editor offers at the cursor: completions, help and the way to a definition."""

from __future__ import annotations

import re
from collections.abc import Iterable

from designer.engine.hot import references
from designer.engine.hot.assist import help, palette
from designer.engine.hot.assist.forms import attributes_of
from designer.engine.hot.assist.schema import Schema
from designer.engine.hot.constraints import describe
from designer.engine.hot.edits.context import Context
from designer.engine.hot.mentions import mentions
from designer.engine.hot.stack import Stack
from designer.engine.hot.values import NOUNS
from designer.engine.model.views import Completion, Hint
from designer.engine.source import bundle, spans
from designer.engine.source.files import Splice
from designer.engine.source.indentation import KEY, path_before, typed_before
from designer.engine.source.tree import Node, child, entries, path_at, string


def complete(context: Context, offset: int, paths: Iterable[str]) -> tuple[int, list[Completion]]:
    """Where the word starts, and what may stand there."""
    file = context.workspace.get(context.file)
    text = file.text if file else ""
    path, (before, word) = path_before(text, offset), typed_before(text, offset)
    stack = _stack_without_line(context, text, offset)
    if stack and (names := _names(stack, before[-400:], path, word)) is not None:
        return offset - len(word), names
    slot = Schema(context.analysis, stack).at(path)
    in_value = bool((match := KEY.match(before)) and match[3])
    if (
        stack
        and in_value
        and path[0] == "resources"
        and path[-1] == "type"
        and slot.steps[-2:-1] in ((), ("resource_def",), ("resource",))
    ):
        offered = palette.entries(context.analysis, paths)
        options = [
            Completion(
                bundle.relative(context.file, own.type) if own.is_file else own.type, own.help
            )
            for own in offered
            if own.type != context.file
        ]
    elif (in_value and "{" not in before) or slot.field.kind == "string":
        allowed = [
            own
            for rule in slot.field.constraints
            if rule.kind == "allowed_values"
            for own in rule.argument
        ]
        allowed += context.cloud.names(slot.field.refers_to or "") if context.cloud else []
        options = [
            Completion(str(own))
            for own in allowed + ["true", "false"] * (slot.field.kind == "boolean")
        ]
    else:
        options = _keys(context, stack, path)
    if stack and slot.calls and ("{" in before or not in_value) and not slot.field.fields:
        functions = sorted(stack.template.version.functions)
        options += [
            Completion(own, help.for_keyword("function", own), f"{own}: ") for own in functions
        ]
    return offset - len(word), options


def _stack_without_line(context: Context, text: str, offset: int) -> Stack | None:
    """The line in hand is taken out if it is what breaks the text."""
    if context.file in context.all_environments:
        return None
    if context.analysis.stack_of(context.file) is None:
        span = spans.line_start(text, offset), spans.line_end(text, offset)
        context.workspace.apply([Splice(context.file, *span, "")])
    return context.analysis.stack_of(context.file)


def _keys(context: Context, stack: Stack | None, path: list[str | int]) -> list[Completion]:
    schema = Schema(context.analysis, stack)
    slot = schema.at(path)
    present = entries(child(stack.template.root, *path)) if stack and 0 not in path else {}
    return [
        Completion(name, schema.below(slot, [*path, name]).help, f"{name}: ")
        for name, own in (slot.field.fields or {}).items()
        if own.status == "supported" and name not in present
    ]


def _names(stack: Stack, before: str, path: list[str | int], word: str) -> list[Completion] | None:
    lead = before.removesuffix(word).rstrip("\"' ")
    last = next((step for step in reversed(path) if isinstance(step, str)), "")
    opened = re.search(r"(\w+): *\[?$", lead)
    key = opened[1] if opened else last if lead.strip() in ("-", "") or last == "depends_on" else ""
    if attribute := re.search(r"get_attr: *\[ *[\"']?([^\s,\"']+)[\"']? *,$", lead):
        return [Completion(name) for name in attributes_of(stack, attribute[1])]
    if key == "get_param":
        declared = stack.template.parameters
        return [
            Completion(name, declared[name].field.help if name in declared else "")
            for name in stack.scope.bindings
        ]
    if key in ("get_resource", "get_attr", "depends_on"):
        return [
            Completion(name, own.written_type)
            for name, own in stack.resources.items()
            if path[1:2] != [name]
        ]
    if key in ("condition", "if", "not"):
        return [Completion(name) for name in stack.template.conditions]
    return None


def hint(context: Context, offset: int) -> Hint | None:
    is_template = context.file not in context.all_environments
    stack = context.stack if is_template else None
    source = bundle.read(context.workspace, context.file)
    document = source.document

    def under_cursor(node: Node) -> bool:
        start, end = document.span(node)
        return start <= offset <= end

    path = path_at(document, offset)
    for named in (references.in_template if stack else references.in_environment)(source):
        if under_cursor(named.node) and context.workspace.get(named.path):
            return Hint(named.path, "A file of this design.", named.path, 1)
    if stack and len(path) > 1:
        for mention in mentions(stack.template, *map(str, path[:2])):
            if under_cursor(mention.node):
                return _about_entry(stack, mention.section, mention.name)
    name = string(child(document.root, *path)) or ""
    if path[-1:] == ["type"] and (text := help.for_type(name)):
        return Hint(name, text)
    pair = entries(child(document.root, *path[:-1])).get(str(path[-1])) if path else None
    if pair is None or not under_cursor(pair.key):
        return None
    slot = Schema(context.analysis, stack).at(path)
    if not slot.help and (text := help.for_keyword("function", pair.name)):
        return Hint(pair.name, text)
    own = slot.field
    facts = [
        NOUNS[own.kind],
        *(describe(rule) for rule in own.constraints if len(str(rule.argument)) < 300),
    ]
    facts += ["required"] * own.required + [f"default {own.default}"] * (own.default is not None)
    facts += ["a change replaces the resource"] * (
        len(slot.steps) == 1 and bool(slot.owner) and own.update == "replace"
    )
    return (
        Hint(pair.name, f"{slot.help} ({'; '.join(facts)})".strip())
        if slot.help or slot.owner
        else None
    )


def _about_entry(stack: Stack, section: str, name: str) -> Hint | None:
    template = stack.template
    pair = entries(child(template.root, getattr(template.words, section))).get(name)
    if pair is None:
        return None
    text = "A condition."
    if section == "resources":
        text = stack.resources[name].written_type
    elif section == "parameters":
        text = (
            f"A {template.parameters[name].type} parameter. {template.parameters[name].field.help}"
        )
    document = template.source.document
    return Hint(
        name, text.strip(), template.path, document.lines.position(document.span(pair.key)[0])[0]
    )
