"""Change a draft: by operations, by uploads, or by choosing its root and environments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from designer.accounts.models import Role, User
from designer.designs import library, metadata, storage
from designer.designs.importing import check_choice
from designer.designs.models import Design, Draft
from designer.designs.pictures import identify
from designer.designs.storage import ConflictError
from designer.engine import dialects, discovery, manifest
from designer.engine.hot.cloud import Cloud
from designer.engine.hot.registry import TEMPLATE_SUFFIXES
from designer.engine.model.context import Editing
from designer.engine.model.dialect import Dialect
from designer.engine.source import bundle
from designer.engine.source.editor import Workspace
from designer.engine.source.files import File
from designer.engine.source.limits import InputError

FILE_OPERATIONS = (
    "create_file",
    "delete_file",
    "move_file",
    "choose",
    "use_library",
    "upgrade_library",
)


class Session:
    """Changes pile up here, and reach the database together or not at all."""

    def __init__(
        self, draft: Draft, cloud: Cloud | None = None, *, confirmed: bool = False
    ) -> None:
        self.draft = draft
        self.cloud = cloud
        self.stored = storage.files_of(draft)
        self._base = dict(self.stored)
        self.workspace = Workspace(self._base, confirmed=confirmed)
        self.select: list[str] = []
        self.added: list[str | int] = []
        self.deployed = False
        self._renamed: dict[str, dict[str, str]] = {}
        self._metadata: dict[str, Any] = {}

    @property
    def files(self) -> dict[str, File]:
        return self._base | self.workspace.changed

    def context(self, file: str) -> tuple[Dialect, Editing[Any]]:
        draft, files = self.draft, self.files
        others = [
            path
            for path in files
            if path != draft.root and discovery.role(files, path) == "environment"
        ]
        dialect, context = dialects.editing(
            self.workspace, draft.root, draft.environments, file, self.cloud, others
        )
        context.deployed = self.deployed
        return dialect, context

    def perform(self, operation: dict[str, Any]) -> None:
        name, file = operation["op"], bundle.clean_path(operation.get("file") or self.draft.root)
        if name in FILE_OPERATIONS:
            getattr(self, f"_{name}")(file, operation)
            return
        dialect, context = self.context(file)
        dialect.perform(context, operation)
        self.added = context.added or self.added
        self.draft.environments = list(
            dict.fromkeys([*self.draft.environments, *context.environments])
        )
        self.select = context.select or self.select
        self._renamed.setdefault(file, {}).update(context.renamed)
        self._metadata |= context.metadata

    def put(self, path: str, file: File) -> None:
        self.workspace.changed[bundle.clean_path(path)] = file

    def _take(self, path: str) -> File:
        file = self.workspace.get(path)
        if file is None:
            raise InputError(f"There is no file {path}.")
        self._base.pop(path, None)
        self.workspace.changed.pop(path, None)
        return file

    def _need_free(self, path: str) -> None:
        if self.workspace.get(path) is not None:
            raise InputError(f"There is already a file {path}.")

    def _create_file(self, path: str, operation: dict[str, Any]) -> None:
        self._need_free(path)
        dialect = dialects.of(self.workspace, self.draft.root)
        starter = dialect.blank if path.endswith(TEMPLATE_SUFFIXES) else ""
        if operation.get("kind") == "environment":
            starter = dialect.blank_settings
            self.draft.environments = [*self.draft.environments, path]
        self.put(path, File(operation.get("text", starter).encode()))

    def _delete_file(self, path: str, _operation: dict[str, Any]) -> None:
        if path == self.draft.root:
            raise InputError("Make another template the root before deleting this one.")
        self._take(path)
        self.draft.environments = [own for own in self.draft.environments if own != path]

    def _move_file(self, path: str, operation: dict[str, Any]) -> None:
        draft, to = self.draft, bundle.clean_path(operation.get("to", ""))
        self._need_free(to)
        self._follow(path, to, list(self.files))
        self.put(to, self._take(path))
        draft.root, *draft.environments = (
            to if own == path else own for own in (draft.root, *draft.environments)
        )
        draft.identities = {
            to if own == path else own: known for own, known in draft.identities.items()
        }

    def _follow(self, path: str, to: str, users: list[str]) -> None:
        dialect, context = self.context(path)
        dialect.move_file(context, to, users)

    def _choose(self, _path: str, operation: dict[str, Any]) -> None:
        draft = self.draft
        draft.root = operation.get("root", draft.root)
        draft.environments = operation.get("environments", draft.environments)
        check_choice(self.files, draft.root, draft.environments)

    def _use_library(self, path: str, operation: dict[str, Any]) -> None:
        pinned, files = library.pin(self.draft.design, operation.get("version", 0))
        self.workspace.changed |= files
        if (name := dialects.name_of(files, pinned)) != dialects.name_of(self.workspace, path):
            raise InputError(f"That design is in {name.upper()}, and this one is not.")
        if name == "hot":
            self.perform({"op": "add_resource", "file": path, "type": pinned})
        elif (written := bundle.relative(path, pinned)) not in (
            listed := self.workspace.edit(path).value("imports") or []
        ):
            self.perform(
                {"op": "set", "file": path, "path": ["imports", len(listed)], "value": written}
            )

    def _upgrade_library(self, _path: str, operation: dict[str, Any]) -> None:
        pinned, files = library.pin(self.draft.design, operation.get("version", 0))
        old = [own for own in self.files if library.same_entry(own, pinned) and own not in files]
        users = [own for own in self.files if not library.same_entry(own, pinned)]
        for path in old:
            self._follow(path, pinned, users)
            self._take(path)
        self.workspace.changed |= files

    def commit(self, revision: int, request: str = "") -> None:
        draft, files = self.draft, self.files
        bundle.check(files)
        if manifest.NAME in files:
            raise InputError(f"An export writes its own {manifest.NAME}. Choose another name.")
        changed = {path: own for path, own in files.items() if own is not self.stored.get(path)}
        fields = {"root": draft.root, "environments": draft.environments}
        known = draft.identities
        for path in changed.keys() & known.keys():
            identify(draft, files, path, self._renamed.get(path, {}))
        if draft.identities is not known or self.stored.keys() != files.keys():
            fields["identities"] = draft.identities
        with transaction.atomic():
            if self._metadata:
                design = Design.objects.select_for_update().get(id=draft.design_id)
            current = Draft.objects.filter(id=draft.id, revision=revision)
            if not current.update(revision=revision + 1, last_request=request, **fields):
                raise stale()
            storage.write_draft(draft, changed, self.stored.keys() - files.keys())
            if self._metadata:
                metadata.absorb(design, self._metadata)
                design.save(update_fields=["owner", "tags", "notes", "custom"])
        draft.revision, draft.last_request = revision + 1, request


def stale() -> ConflictError:
    return ConflictError("The draft has changed since that revision. Load it again.")


def edit(
    user: User, session: Session, revision: int, steps: Sequence[dict[str, Any]], request: str = ""
) -> None:
    user.require(Role.EDITOR, session.draft.design.project_id)
    if session.draft.revision != revision:
        raise stale()
    for operation in steps:
        session.perform(operation)
    session.commit(revision, request)


def upload(user: User, session: Session, files: Mapping[str, File]) -> None:
    user.require(Role.EDITOR, session.draft.design.project_id)
    for path, file in files.items():
        session.put(path, file)
    session.commit(session.draft.revision)
