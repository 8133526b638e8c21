"""A run's graph, with its own values in place of the design's defaults."""

from __future__ import annotations

from designer.designs import pictures, storage
from designer.engine.hot import graph as hot_graph
from designer.engine.hot.check import check
from designer.engine.model.graph import Graph
from designer.engine.source.limits import InputError
from designer.engine.tosca import graph
from designer.runs import services
from designer.runs.launches import MASK
from designer.runs.models import Run, Target


def drawn(run: Run) -> pictures.GraphChange:
    version = run.version
    if services.is_tosca(version):
        instances = _instances(run)
        return pictures.graph_change(instances, {own.name: own.name for own in instances.nodes})
    files = storage.files_of(version)
    shown = {name: own for name, own in run.values.items() if own != MASK}  # viewers get this
    stack = check(files, version.root, version.environments, values=shown).stack
    if stack is None:
        raise InputError(f"{version} cannot be read.")
    pictures.identify(version, files, version.root, {})
    ids = version.identities[version.root]["present"]
    return pictures.graph_change(hot_graph.build(stack), ids)


def _instances(run: Run) -> Graph:
    """A relation is made once its own steps, and those of both its ends, have succeeded."""
    world = services.of_run(run).world
    behind = [
        (name, own.get("owner"))
        for name, own in run.resources.items()
        if own["status"] not in ("complete", "unchanged")
    ]
    begun = {own.get("owner") for own in run.resources.values()}
    steps = {name.rpartition("/")[0] for name, _ in behind}
    down = {owner for name, owner in behind if "]." not in name}
    made = [
        str(own)
        for each in world.all
        for own in each.out
        if {str(own.source), str(own.target)} <= begun - down and str(own) not in steps
    ]
    return graph.of_instances(
        world, None if run.deployment.target.kind == Target.Kind.REHEARSAL else made
    )
