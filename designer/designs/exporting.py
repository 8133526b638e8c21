"""A draft or version as a zip: for the stock OpenStack client, or as a CSAR."""

from __future__ import annotations

from designer.designs import metadata, storage
from designer.designs.models import Draft, Version
from designer.engine import dialects, manifest
from designer.engine.source import archive
from designer.engine.source.limits import InputError
from designer.engine.tosca import exporting


def csar(contents: Draft | Version) -> bytes:
    """In plain TOSCA, so any processor reads it."""
    files = storage.files_of(contents)
    if dialects.name_of(files, contents.root) != "tosca":
        raise InputError("Only a TOSCA design makes a CSAR.")
    plain = exporting.plain_files(files, contents.root, contents.environments)
    plain |= exporting.csar_meta(plain, contents.root)
    return archive.pack({path: file.portable() for path, file in plain.items()})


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
