"""Cinder's types."""

from __future__ import annotations

from designer.engine.hot import codes
from designer.engine.hot.instances import Props
from designer.engine.hot.rules.hooks import on_type


@on_type("OS::Cinder::Volume")
def volume(p: Props) -> None:
    if not p.lacks("backup_id"):
        return
    p.exclusive("snapshot_id", "source_volid", "image")
    if p.absent("size") and p.lacks("snapshot_id") and p.lacks("source_volid"):
        message = "A volume needs a size, unless it copies a snapshot, a backup or a volume."
        p.refuse(None, message, codes.MISSING_PROPERTY)


@on_type("OS::Cinder::VolumeType")
def volume_type(p: Props) -> None:
    if p.has("projects") and p["is_public"]:
        p.refuse("projects", "projects needs is_public: false.")
