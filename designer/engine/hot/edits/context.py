"""A HOT template in the course of an operation."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from designer.engine.hot import keywords, template
from designer.engine.hot.catalogue import HOT_KEY, ResourceType
from designer.engine.hot.check import Analysis, check
from designer.engine.hot.cloud import Cloud
from designer.engine.hot.stack import Stack
from designer.engine.hot.template import Template
from designer.engine.model.context import Editing
from designer.engine.model.words import unique
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Path


class Context(Editing[Analysis]):
    cloud: Cloud | None
    _stack: tuple[Analysis, Stack | None] | None = None

    def check(self) -> Analysis:
        return check(self.workspace, self.root, self.environments, cloud=self.cloud)

    @property
    def template(self) -> Template:
        self.editor.document  # noqa: B018 - raises with the file and line if the text is broken
        return template.load(self.workspace, self.file)

    @property
    def stack(self) -> Stack:
        if self._stack is None or self._stack[0] is not self.analysis:
            self._stack = self.analysis, self.analysis.stack_of(self.file)
        stack = self._stack[1]
        if stack is None:
            raise InputError(f"{self.template.path} is not a template.")
        return stack

    def type_of(self, name: str) -> ResourceType | None:
        self.need(name)
        return self.stack.resources[name].header.type

    def need(self, *names: str, section: str = "resources") -> None:
        for name in names:
            if name not in getattr(self.template, section):
                raise InputError(f"{self.file} has no {section[:-1]} {name}.")

    def need_hot(self) -> None:
        if not self.template.version.is_hot:
            raise InputError("A CloudFormation template can be changed as text or by field.")

    def need_version(self, date: str, reason: str) -> None:
        if not self.template.version.since(date):
            self.workspace.confirm(f"{reason} needs template version {date}, which will be set.")
            self.editor.set([HOT_KEY], date)

    def fresh_name(self, wanted: str, also_taken: Collection[str] = ()) -> str:
        taken = {*self.template.resources, *self.template.parameters, *also_taken}
        return unique(wanted, taken)

    def check_new_name(self, name: str, section: str) -> None:
        self.need_usable(name)
        shared = section in ("resources", "parameters")
        for own in ("resources", "parameters") if shared else (section,):
            if name in getattr(self.template, own):
                raise InputError(f"There is already a {own[:-1]} called {name}.")

    def put(self, path: Path, value: Any, file: str | None = None) -> None:
        """Set a value, with a new section or resource key in its usual place."""
        editor = self.workspace.edit(file or self.file)
        missing = next((n for n in range(len(path)) if editor.node(*path[: n + 1]) is None), None)
        order = {0: keywords.SECTIONS, 2: keywords.RESOURCE_KEYS if path[0] == "resources" else ()}
        editor.set(path, value, order.get(missing, ()) if missing is not None else ())

    def put_all(self, section: str, new: dict[str, Any]) -> None:
        if new and not self.editor.value(section):
            self.put([section], new)
        elif new:
            self.editor.extend([section], new)

    def drop(self, path: Path) -> None:
        """Remove a value, and the maps and lists that it leaves empty."""
        editor, path = self.editor, list(path)
        # A resource, parameter or output itself stays, and so does `resources`.
        floor = 3 if path[0] in ("resources", "Resources") or len(path) > 2 else 1
        while len(path) > floor and _size(editor.value(*path[:-1])) == 1:
            path.pop()
        editor.remove(path[:-1], [path[-1]])

    def parameter_for(self, wanted: str, definition: dict[str, Any]) -> dict[str, str]:
        """A call that reads the parameter for this purpose, which is added if there is none."""
        similar = [name for name in self.template.parameters if wanted[:10] in name.lower()]
        if wanted in similar or len(similar) == 1:
            return {"get_param": wanted if wanted in similar else similar[0]}
        name = self.fresh_name(wanted)
        self.put(["parameters", name], definition)
        return {"get_param": name}


def _size(value: Any) -> int:
    return len(value) if isinstance(value, dict | list) else 0
