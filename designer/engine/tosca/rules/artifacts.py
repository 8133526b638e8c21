"""Artifacts, implementations and repositories, whose keys may hold functions."""

from __future__ import annotations

from designer.engine.source.tree import Map, Node, child, entries, items, string
from designer.engine.tosca import codes
from designer.engine.tosca.entities import Entity
from designer.engine.tosca.evaluator import Evaluator
from designer.engine.tosca.functions import call_of
from designer.engine.tosca.modules import Module, Written
from designer.engine.tosca.rules import assignments
from designer.engine.tosca.things import Deferred, Thing

KEYS = ("file", "deploy_path", "artifact_version", "checksum", "checksum_algorithm")


def check_text(ev: Evaluator, module: Module, node: Node, here: Thing | None, name: str) -> None:
    if module.major == 1 and call_of(node, 1):
        message = f"TOSCA 1.x takes only text as {name}. A plain export writes the value in."
        module.found.add(codes.PORTABILITY, node, message)
    value = ev.evaluate(module, node, here)
    if not isinstance(value, str | Deferred) and (name == "file" or isinstance(value, dict | list)):
        module.found.add(codes.VALUE, node, f"{name} must be text.")


def check(ev: Evaluator, written: Written, here: Thing | None, name: str) -> None:
    module, node = written
    if not isinstance(node, Map) or call_of(node, module.major):
        check_text(ev, module, node, here, "file")
        return
    for key in KEYS:
        if value := child(node, key):
            check_text(ev, module, value, here, key)
    if "type" not in node.entries and module.major == 2:
        module.found.add(codes.DEFINITION, node, f"{name} needs a type.")
    if "checksum" in node.entries and "checksum_algorithm" not in node.entries:
        module.found.add(
            codes.DEFINITION,
            node.entries["checksum"].key,
            "A checksum needs its checksum_algorithm.",
        )
    kind = module.find("artifact_type", string(child(node, "type")))
    assignments.check(ev, Entity(name, module, node, node, kind), here)


def check_implementation(
    ev: Evaluator, module: Module, operation: Node, here: Thing | None
) -> None:
    script = child(operation, "implementation") if isinstance(operation, Map) else None
    if isinstance(script, Map):
        listed = [child(script, "primary"), *items(child(script, "dependencies"))]
        for own in [script] if call_of(script, module.major) else filter(None, listed):
            check(ev, Written(module, own), here, "The artifact")


def check_repositories(ev: Evaluator, module: Module) -> None:
    for pair in entries(child(module.root, "repositories")).values():
        is_short = not isinstance(pair.value, Map) or call_of(pair.value, module.major)
        if url := pair.value if is_short else child(pair.value, "url"):
            check_text(ev, module, url, None, "url")
