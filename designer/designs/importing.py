"""Make a design from uploaded files, pasted text or an example."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction

from designer.accounts.models import Project, Role, User
from designer.designs import metadata, vault, versions
from designer.designs.models import Design
from designer.designs.storage import Snapshot
from designer.designs.vault import Handling
from designer.engine import dialects, discovery, manifest
from designer.engine.model.identity import follow
from designer.engine.model.reading import check_aliases
from designer.engine.source import archive, bundle
from designer.engine.source.files import File, NotTextError
from designer.engine.source.limits import InputError
from designer.engine.source.tree import child, string


class Example(NamedTuple):
    id: str
    name: str
    description: str
    resources: int


def example_files(name: str) -> dict[str, File]:
    folder = settings.ASSETS / "examples"
    if name not in {own.name for own in folder.iterdir()}:
        raise InputError(f"There is no example {name}.")
    paths = (own for own in (folder / name).rglob("*") if own.is_file())
    return {own.relative_to(folder / name).as_posix(): File(own.read_bytes()) for own in paths}


def examples() -> list[Example]:
    found = []
    for folder in sorted((settings.ASSETS / "examples").iterdir()):
        files = example_files(folder.name)
        declared = manifest.read(files)
        summary = (
            string(child(bundle.read(files, declared.root).document.root, "description")) or ""
        )
        found.append(
            Example(
                folder.name,
                declared.name,
                summary.strip(),
                len(dialects.nodes(files, declared.root)),
            )
        )
    return sorted(found, key=lambda own: own.resources)


def gather(uploads: Iterable[tuple[str, bytes]]) -> dict[str, File]:
    """A zip that comes alone is the design. Beside other files, it is one of them."""
    named = [(name, data) for name, data in uploads if not archive.is_litter(name)]
    if len(named) == 1 and named[0][0].lower().endswith(bundle.ARCHIVES):
        return archive.unwrap(archive.unpack(*named[0]))
    bundle.check_sizes({name: len(data) for name, data in named})
    files = {bundle.clean_path(name): File(data) for name, data in named}
    if len(files) < len(named):
        raise InputError("Two of the files have the same name. Import their folder instead.")
    return archive.unwrap(files)


def import_design(
    user: User, project: Project, files: dict[str, File], name: str, root: str, secrets: Handling
) -> Design:
    user.require(Role.EDITOR, project.id)
    bundle.check(files)
    check_aliases(files)
    declared = manifest.read(files)
    files = {path: file for path, file in files.items() if path != manifest.NAME}
    while root not in files and "/" in root:  # it may be named with the folders that wrapped it
        root = root.partition("/")[2]
    root = root or declared.root or find_root(files)
    environments = declared.environments
    if environments is None:
        (environments,) = discovery.environments_for(files, [root], files)
    check_choice(files, root, environments)
    stem = root.rpartition("/")[2].rpartition(".")[0] or root
    design = Design(project=project, name=(name or declared.name or stem)[:200])
    metadata.absorb(design, declared.metadata or {})
    contents = Snapshot(files, root, environments, *_lay_out(root, files, declared.layout or {}))
    with transaction.atomic():
        design.save()
        contents = vault.screen(user, design, contents, None, secrets)
        versions.append(user, design, contents, "Imported")
    return design


def find_root(files: dict[str, File]) -> str:
    if entry := discovery.csar_entry(files):
        return entry
    if found := discovery.roots(files, files):
        return found[0]
    # Notepad saves main.yaml as main.yaml.txt, and Heat does not mind a root's name.
    odd = [path for path, own in files.items() if discovery.role_by_content(own) == "template"]
    if len(odd) == 1:
        return odd[0]
    # A template too broken to recognise still opens, so that it can be mended.
    likely = [path for path in files if path.lower().endswith(bundle.SUFFIXES)]
    likely = [path for path in likely if discovery.role(files, path) != "environment"]
    if len(likely) == 1 or (likely and not files[likely[0]].is_text):
        return likely[0]
    raise InputError(
        "None of these files is a template. "
        "A template has a heat_template_version or a tosca_definitions_version."
    )


def check_choice(files: dict[str, File], root: str, environments: list[str]) -> None:
    for path in (root, *environments):
        if path not in files:
            raise InputError(f"There is no file {path}.")
        try:
            files[path].text  # noqa: B018 - raises if it is not text
        except NotTextError as error:
            raise InputError(f"{path}:{error.line}: {error}") from error


def _lay_out(
    root: str, files: dict[str, File], layout: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, list[float]]]:
    identities: dict[str, Any] = {}
    positions: dict[str, list[float]] = {}
    for path in {root, *layout} & files.keys():
        with suppress(InputError):
            known = identities[path] = follow(None, list(dialects.nodes(files, path)), {})
            places = layout[path] if isinstance(layout.get(path), dict) else {}
            positions |= {
                known["present"][name]: place
                for name, place in places.items()
                if name in known["present"] and _is_point(place)
            }
    return identities, positions


def _is_point(value: Any) -> bool:
    pair = isinstance(value, list) and len(value) == 2
    return pair and all(isinstance(own, int | float) and abs(own) < 1e7 for own in value)
