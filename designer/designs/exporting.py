"""A draft or version as a zip that the stock OpenStack client deploys."""

from __future__ import annotations

from designer.designs import metadata, storage
from designer.designs.models import Draft, Version
from designer.engine.hot import manifest
from designer.engine.source import archive


def export(contents: Draft | Version) -> bytes:
    design, positions = contents.design, contents.positions
    files = storage.files_of(contents)
    layout = {
        path: placed
        for path, known in contents.identities.items()
        if path in files
        and (
            placed := {
                name: positions[id] for name, id in known["present"].items() if id in positions
            }
        )
    }
    declared = manifest.Manifest(
        design.name, contents.root, contents.environments, design.project.ignored_rules,
        metadata.as_data(design), layout,
    )  # fmt: skip
    data = {path: file.portable() for path, file in files.items()}
    return archive.pack(data | {manifest.NAME: declared.dump()})
