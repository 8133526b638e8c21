"""Copy and paste. The clipboard holds a small template, which can also be pasted as text."""

from __future__ import annotations

from designer.engine.hot import catalogue
from designer.engine.hot.edits.context import Context
from designer.engine.hot.edits.moving import (
    SECTIONS,
    Scratch,
    depends_on,
    fragment,
    needs_of,
    set_all_depends_on,
)
from designer.engine.hot.mentions import mentions
from designer.engine.hot.template import is_template
from designer.engine.model.words import unique
from designer.engine.source import documents, render
from designer.engine.source.limits import InputError
from designer.engine.source.tree import child, entries, plain


def copy(context: Context, names: list[str]) -> str:
    context.need_hot()
    context.need(*names)
    return fragment(context.template, needs_of(context.template, names), context.editor.style)


def paste(context: Context, text: str) -> None:
    context.need_hot()
    scratch = Scratch(context.file, _as_template(text, context.template.version.name))
    pasted, here = scratch.template, context.template
    if not pasted.resources or not pasted.version.is_hot:
        raise InputError("The clipboard holds no resources.")
    _need_features(context, scratch)
    taken: set[str] = {*pasted.resources, *pasted.parameters, *pasted.conditions}
    taken |= {*here.resources, *here.parameters, *here.conditions}
    for section in SECTIONS:
        names = {}
        for name in getattr(pasted, section):
            clash = name in here.resources or (section == "resources" and name in here.parameters)
            if section == "conditions":
                mine = child(here.root, section, name)
                clash = mine is not None and plain(mine) != scratch.editor.value(section, name)
            if clash:
                names[name] = unique(name, taken)
                taken.add(names[name])
        scratch.rename(section, names)
    known = {*scratch.template.resources, *here.resources}
    waits = {name: depends_on(scratch.editor, name) for name in scratch.template.resources}
    set_all_depends_on(
        scratch.editor, {name: [own for own in waits[name] if own in known] for name in waits}
    )
    for section in SECTIONS:
        # A parameter of the same name is taken to be the same parameter.
        new = {
            n: own for n, own in scratch.lifted(section).items() if n not in getattr(here, section)
        }
        context.put_all(section, new)
    context.select = list(scratch.template.resources)


def _as_template(text: str, version: str) -> str:
    """Bare resources, or sections with no version, are accepted too."""
    if is_template(text):
        return text
    top = entries(documents.parse_whole(text).root)
    if "resources" not in top:
        if not top or not all(child(pair.value, "type") for pair in top.values()):
            raise InputError("The clipboard holds no resources.")
        text = "resources:\n" + render.indented(text, "  ")
    return f"{catalogue.HOT_KEY}: {version}\n{text}"


def _need_features(context: Context, scratch: Scratch) -> None:
    pasted, mine = scratch.template, context.template.version
    newer = [
        name for name in pasted.version.functions - mine.functions if f"{name}:" in scratch.text
    ]
    dates = [date for name in newer if (date := catalogue.first_version_with(name))]
    if pasted.conditions or any(own.section == "conditions" for own in mentions(pasted)):
        dates.append("2016-10-14")
    if dates:
        context.need_version(max(dates), "What is pasted")
