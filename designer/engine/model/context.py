"""What an operation works on, and what it reports besides its splices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from designer.engine.source import documents, render
from designer.engine.source.editor import Editor, Workspace
from designer.engine.source.files import Splice
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Map, plain

Analysis = TypeVar("Analysis")
ABSENT: Any = object()


class Editing(Generic[Analysis]):
    def __init__(
        self,
        workspace: Workspace,
        root: str,
        environments: Sequence[str],
        file: str,
        cloud: Any = None,
        all_environments: Sequence[str] = (),
    ) -> None:
        self.workspace = workspace
        self.root = root
        self.environments = environments
        self.all_environments = list(dict.fromkeys([*environments, *all_environments]))
        """Those that are not switched on follow a rename too."""
        self.file = file
        self.cloud = cloud
        self.select: list[str] = []
        self.renamed: dict[str, str] = {}
        self.metadata: dict[str, Any] = {}
        self.added: list[str | int] = []
        """The path of an entry that was added or renamed, for the panel to show."""
        self.deployed = False
        self._checked: tuple[int, Analysis] | None = None

    @property
    def editor(self) -> Editor:
        return self.workspace.edit(self.file)

    def check(self) -> Analysis:
        raise NotImplementedError

    @property
    def analysis(self) -> Analysis:
        step = len(self.workspace.splices)
        if self._checked is None or self._checked[0] != step:
            self._checked = step, self.check()
        return self._checked[1]

    def warn_recreated(self, names: Sequence[str], cause: str) -> None:
        if self.deployed and names:
            self.workspace.confirm(
                f"This design is deployed. {cause} makes a run delete {', '.join(names[:8])} "
                "and create it again, and any data in it is lost."
            )

    def need_usable(self, name: str) -> None:
        if not name.strip() or "/" in name or not name.isprintable():
            raise InputError("A name cannot be empty, or hold a slash or a control character.")


def splice(context: Editing[Any], start: int, end: int, text: str) -> None:
    context.workspace.apply([Splice(context.file, start, end, text)])


def typed(text: str, *, core: bool = False) -> Any:
    """A block that the user typed is kept as typed."""
    root = documents.parse_whole(text, core=core).root
    block = isinstance(root, Map) and not root.flow and not root.part.anchors
    if block and "\n" in text.strip() and not text.startswith((" ", "-", "%")):
        body = text.rstrip("\n")
        return render.Verbatim(body, plain(documents.parse_whole(body + "\n", core=core).root))
    return plain(root)
