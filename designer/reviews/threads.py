"""Comments on a node, a property or a line, and where those are by now."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from django.db import transaction

from designer.accounts.models import Role, User
from designer.designs import merging, storage
from designer.designs.models import Version
from designer.engine import dialects
from designer.engine.model import renames
from designer.engine.source import lines
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.notices.outbox import tell
from designer.reviews.models import ChangeRequest, Thread


class Anchor(NamedTuple):
    file: str = ""
    node: str = ""
    field: str = ""
    line: int = 0
    outdated: bool = False
    """What it was about has been changed or removed."""


@transaction.atomic
def start(user: User, request: ChangeRequest, version: Version, at: Anchor, text: str) -> Thread:
    need_voice(user, request)
    if not request.revisions.contains(version):
        raise InputError("That version is no revision of this request.")
    place = {"file": at.file, "node": at.node, "field": at.field, "line": at.line}
    thread = request.threads.create(version=version, **place)
    reply(user, thread, text)
    return thread


def need_voice(user: User, request: ChangeRequest) -> None:
    """Viewers may comment. A token that is meant only for reading may not."""
    role = Role.EDITOR if user.token else Role.VIEWER
    user.require(role, request.design.project_id)


@transaction.atomic
def reply(user: User, thread: Thread, text: str) -> None:
    request, project = thread.request, thread.request.design.project
    need_voice(user, request)
    thread.comments.create(author=user, text=text)
    names = {own.rstrip(".") for own in re.findall(r"(?<![\w@])@([\w.@+-]+)", text)[:50]}
    mentioned = set(project.people().filter(username__in=names))
    involved = {request.author, *User.objects.filter(id__in=thread.comments.values("author"))}
    tell(user, project, mentioned, f"{user} mentioned you in {request}", request.link)
    tell(user, project, involved - mentioned, f"{user} commented on {request}", request.link)


def resolve(user: User, thread: Thread, *, resolved: bool) -> None:
    user.require(Role.EDITOR, thread.request.design.project_id)
    thread.resolved = resolved
    thread.save(update_fields=["resolved"])


class Finder:
    """Follows places from the revisions where they were set to the current one."""

    def __init__(self, current: Version) -> None:
        self._current = current
        self._files = cache(storage.files_of)
        self._edits = cache(self._line_edits)
        self._names = cache(self._renames)

    def place(self, thread: Thread) -> Anchor:
        at = Anchor(thread.file, thread.node, thread.field, thread.line)
        if not at.file or thread.version_id == self._current.id:
            return at
        try:
            if at.node:
                name, names = self._names(thread.version, at.file)
                now = name.get(at.node, at.node)
                return at._replace(node=now, outdated=now not in names)
            line, same = lines.follow(self._edits(thread.version, at.file), at.line)
        except (InputError, KeyError):
            return at._replace(outdated=True)
        return at._replace(line=line, outdated=not same)

    def _sides(self, version: Version) -> list[Mapping[str, File]]:
        return [self._files(version), self._files(self._current)]

    def _line_edits(self, version: Version, path: str) -> list[tuple[int, int, int, int]]:
        old, new = (lines.split(own[path].text) for own in self._sides(version))
        return lines.edits(old, new)

    def _renames(self, version: Version, path: str) -> tuple[dict[str, str], set[str]]:
        old, new = (dialects.nodes(own, path) for own in self._sides(version))
        known = merging.renamed(version, self._current)
        return renames.between(old, new, known.get(path, {})), set(new)
