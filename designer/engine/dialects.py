"""The one way from the rest of Hotplate to HOT and TOSCA. Each is imported when first needed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

from designer.engine.model import budget
from designer.engine.source.bundle import Files
from designer.engine.source.limits import InputError
from designer.engine.tosca import versions

if TYPE_CHECKING:
    from designer.engine.model.changes import Comparison
    from designer.engine.model.context import Editing
    from designer.engine.model.diagnostics import Diagnostic
    from designer.engine.model.dialect import Dialect
    from designer.engine.model.graph import Graph
    from designer.engine.model.reading import Reading
    from designer.engine.model.renames import Nodes, Renames
    from designer.engine.source.editor import Workspace

NAMES = ("hot", "tosca")


class Analysis(Protocol):
    @property
    def diagnostics(self) -> list[Diagnostic]: ...
    @property
    def errors(self) -> list[Diagnostic]: ...
    @property
    def run(self) -> Reading: ...


def name_of(files: Files, path: str) -> str:
    file = files.get(path)
    return NAMES[bool(file and file.is_text and versions.is_template(file.text))]


def check(
    files: Files,
    root: str,
    environments: Sequence[str] = (),
    *,
    variables: Mapping[str, str] | None = None,
    **options: Any,
) -> Analysis:
    name = name_of(files, root)
    if variables and name == "hot":
        raise InputError(f"{root} is not TOSCA, so it has no keyword variables.")
    options |= {"variables": variables} if variables else {}
    module = import_module(f"designer.engine.{name}.check")
    with budget.fresh():
        return module.check(files, root, environments, **options)  # type: ignore[no-any-return]


def named(name: str) -> Dialect:
    return import_module(f"designer.engine.{name}.dialect").DIALECT  # type: ignore[no-any-return]


def of(files: Files, path: str) -> Dialect:
    return named(name_of(files, path))


def used_files(
    files: Files, root: str, environments: Sequence[str], variables: Mapping[str, str] | None = None
) -> list[str]:
    analysis: Any = check(files, root, environments, variables=variables)
    if name_of(files, root) == "hot" or analysis.topology is None:
        return list(analysis.run.reachable)
    return [*analysis.run.reachable, *analysis.by_default.files()]


def graph(analysis: Analysis, root: str) -> Graph:
    view = of(analysis.run.files, root).view(analysis, root, "")
    if view is None:
        raise InputError(str(analysis.run.unreadable[root]))
    return view.graph


def nodes(files: Files, path: str) -> Nodes:
    """Raises InputError."""
    return of(files, path).nodes(files, path)


def compare(old: Analysis, new: Analysis, renamed: Renames | None = None) -> Comparison:
    """Raises InputError if either cannot be read."""
    if type(old) is not type(new):
        raise InputError("One is HOT and the other TOSCA, so only their text can be compared.")
    return named(type(new).__module__.split(".")[2]).compare(old, new, renamed or {})


def editing(
    workspace: Workspace, root: str, environments: Sequence[str], file: str, *more: Any
) -> tuple[Dialect, Editing[Any]]:
    """A template of the other dialect is edited by itself."""
    from designer.engine import discovery

    if (
        name_of(workspace, file) != name_of(workspace, root)
        and discovery.role(workspace, file) == "template"
    ):
        root, environments = file, ()
    dialect = of(workspace, root)
    return dialect, dialect.context(workspace, root, environments, file, *more)


def declare_rules() -> None:
    for name in NAMES:
        import_module(f"designer.engine.{name}.check")
