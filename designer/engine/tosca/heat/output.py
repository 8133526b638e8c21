"""The HOT template as it is built up, and TOSCA's values in HOT's functions."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from designer.engine.model.words import unique
from designer.engine.source.tree import child, entries
from designer.engine.tosca import codes
from designer.engine.tosca.measures import Measured, Number, text_of
from designer.engine.tosca.modules import Written
from designer.engine.tosca.running.inputs import KINDS
from designer.engine.tosca.running.service import Service
from designer.engine.tosca.things import Deferred, Facet, Instance, Thing, dig, owner_of

Json = dict[str, Any]
SETTINGS = {
    "openstack.image": ("glance.image", "For machines whose operating system matches no image."),
    "openstack.key_name": ("nova.keypair", "A key pair to sign in with."),
    "openstack.network": (
        "neutron.network",
        "For machines with no port. With none, a network is made.",
    ),
    "openstack.public_network": ("neutron.network", "For routers and public addresses."),
    "openstack.signal_transport": (
        "",
        "How scripts report to Heat, such as HEAT_SIGNAL or NO_SIGNAL.",
    ),
}


def without_settings(values: Mapping[str, Any]) -> Json:
    """Of a deployment's values, those of the template's own inputs."""
    return {name: own for name, own in values.items() if name not in SETTINGS}


class Hot:
    """A value that is already in HOT's terms."""

    def __init__(self, value: Any) -> None:
        self.value = value


def is_built_as(instance: Instance, *words: str) -> bool:
    return not instance.node.logical and any(map(instance.node.is_a, words))


def tag(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def ref(name: str) -> Hot:
    return Hot({"get_resource": name})


def attribute(*path: Any) -> Hot:
    return Hot({"get_attr": list(path)})


class Output:
    def __init__(self, service: Service, settings: dict[str, Any], cloud: Any) -> None:
        self.service, self.world = service, service.world
        self.settings, self.cloud = settings, cloud
        self.parameters: Json = {}
        self.inputs: dict[str, str] = {}
        """The input that each parameter takes its value from."""
        self.resources: dict[str, Json] = {}
        self.owners: dict[str, Thing] = {}
        self.ready: dict[Instance | None, list[str]] = {}
        """The resources that must be complete before an instance counts as created."""
        self.attributes: dict[tuple[Thing, str], Any] = {}
        self.shared_network: list[str] = []
        self.blocks: set[int] = set()
        """The /24 blocks that networks have, each as its address without the last byte."""
        self._names: dict[tuple[Any, ...], str] = {}
        self._taken: set[str] = set()
        self._read: set[tuple[Any, str]] = set()

    def name(self, thing: Any, suffix: str = "") -> str:
        """The first instance has no number, so that scaling up from one renames nothing."""
        if isinstance(thing, Instance) and suffix:
            return self.shared_name(f"{self.name(thing)}_{suffix}", (thing, suffix))
        number = f"_{thing.index}" if isinstance(thing, Instance) and thing.index else ""
        wanted = f"{thing.entity.name}{number}{'_' * bool(suffix)}{suffix}"
        return self.shared_name(wanted, (thing.entity, number, suffix))

    def shared_name(self, wanted: str, key: Any = None) -> str:
        if (wanted, key) not in self._names:
            name = re.sub(r"[^\w-]+", "_", wanted)
            if name in self._taken:  # by what it stands for, so that no other node can shift it
                name += f"_{tag(f'{wanted}{key}')}"
            name = unique(name, self._taken)
            self._names[wanted, key] = name
            self._taken.add(name)
        return self._names[wanted, key]

    def add(self, owner: Thing, suffix: str, type: str, **properties: Any) -> str:
        name = self.name(owner, suffix)
        given = {key: own for key, own in properties.items() if own not in (None, [], {})}
        self.resources[name], self.owners[name] = {"type": type, "properties": given}, owner
        return name

    def add_shared(self, wanted: str, owner: Thing, type: str, **properties: Any) -> str:
        """A resource that the service has once. The first to need it is its owner."""
        name = self.shared_name(wanted)
        if name not in self.resources:
            self.resources[name], self.owners[name] = (
                {"type": type, "properties": properties},
                owner,
            )
        return name

    def depend(self, name: str, others: Iterable[str]) -> None:
        waits = self.resources[name].setdefault("depends_on", {})
        waits.update((own, None) for own in others if own != name)

    def is_server(self, instance: Instance) -> bool:
        return self.resources.get(self.name(instance), {}).get("type") == "OS::Nova::Server"

    def take(self, thing: Thing | None, name: str) -> Any:
        if thing is None or (
            name not in thing.entity.shape.properties
            and not child(thing.entity.body, "properties", name)
        ):
            return None
        self._read.add((thing.entity, name))
        return self.world.property(thing, name)

    def known(self, thing: Thing | None, name: str, *steps: str | int) -> Any:
        """For a value, or a part of one, that decides what is built."""
        value = dig(self.take(thing, name), *steps)
        if thing is None or type(value) is not Deferred:
            return value
        pair = entries(child(thing.entity.body, "properties")).get(name)
        place = Written(thing.entity.module, pair.key if pair else thing.entity.key)
        self.world.undecided(codes.UNDEPLOYABLE, place, str(steps[-1]) if steps else name)
        return None

    def refuse(self, thing: Thing, name: str, message: str) -> None:
        pair = entries(child(thing.entity.body, "properties")).get(name)
        self.world.refuse(thing, message, pair.key if pair else None)

    def rest(self, thing: Thing | None, *refused: str) -> Json:
        """What is set and was not used. It is kept as metadata, unless it asks for something."""
        if thing is None:
            return {}
        written = entries(child(thing.entity.body, "properties"))
        unused = [name for name in written if (thing.entity, name) not in self._read]
        for name in unused:
            if name in refused:
                self.refuse(thing, name, f"OpenStack has no way to ask for {name}.")
        return {name: self.world.property(thing, name) for name in unused}

    def setting(self, name: str) -> Any:
        return self.settings.get(f"openstack.{name}") or None

    def ask(self, wanted: str, description: str) -> Hot:
        """A parameter, for what only a target can tell."""
        name = self.shared_name(wanted)
        self.parameters[name] = {"type": "string", "description": description}
        return Hot({"get_param": name})

    def _parameter(self, name: str) -> Json:
        schema, own = self.world.inputs[name], self.shared_name(name, "input")
        is_structured = schema.base in ("list", "map", "complex", "range")
        kind = "json" if is_structured else KINDS.get(schema.base, "string")
        more = {"description": schema.help, "hidden": name in self.world.hidden}
        self.parameters[own] = {"type": kind} | {key: each for key, each in more.items() if each}
        self.inputs[own] = name
        return {"get_param": own}

    def express(self, value: Any, place: Thing) -> Any:
        if isinstance(value, Hot):
            return self._inside(value.value, place)
        if isinstance(value, dict):
            inner = {key: self.express(own, place) for key, own in value.items()}
            # Heat would take a map with one key such as get_file for a call.
            lone = len(inner) == 1 and re.fullmatch(_HOT_FUNCTIONS, str(next(iter(inner))))
            if lone:
                self.world.refuse(place, f"Heat would read the key {lone[0]} as a function.")
            return inner
        if isinstance(value, list):
            return [self.express(own, place) for own in value]
        if type(value) is Deferred:
            return self._call(value, place)
        if isinstance(value, Number):  # as a number, the version 1.10 would become 1.1
            return float(value) if repr(float(value)) == value.text else value.text
        return str(value) if isinstance(value, Measured) else value

    def _inside(self, value: Any, place: Thing) -> Any:
        if isinstance(value, dict):
            return {key: self._inside(own, place) for key, own in value.items()}
        if isinstance(value, list):
            return [self._inside(own, place) for own in value]
        return self.express(value, place)

    def _call(self, call: Deferred, place: Thing) -> Any:
        if call.function == "get_input":
            return self._parameter(*call.arguments)
        if call.function == "get_attribute":
            return self.express(self._attribute(call.arguments[0], call.arguments[1], place), place)
        parts = [self.express(own, place) for own in call.arguments if not isinstance(own, Thing)]
        match call.function, parts:
            case "concat", _ if any(map(_is_list, call.arguments)):
                return {"list_concat": parts}
            case "concat", _:
                return _joined(parts, "")
            case "join", [list(listed), *glue] if all(isinstance(own, str) for own in glue):
                return _joined(listed, "".join(glue))
            case "join", [listed, *glue]:
                return {"list_join": [glue[0] if glue else "", listed]}
            case "token", [text, str(mark), index] if len(mark) == 1:
                return {"str_split": [mark, text, index]}
            case "index", ["", _]:
                return ""
            case "index", [{"get_attr": path}, step]:
                return {"get_attr": [*path, step]}
            case "index", [{"get_param": path}, step]:
                return {"get_param": [*(path if isinstance(path, list) else [path]), step]}
            case "index", [dict(known), str(step)] if step in known:
                return known[step]
            case "index", [list(known), int(step)] if 0 <= step < len(known):
                return known[step]
        if self.world.final or call.function != "unknown":
            self.world.refuse(
                place, f"HOT has nothing like {call.function} of a value that is not known yet."
            )
        return ""

    def _attribute(self, thing: Thing, name: str, place: Thing) -> Any:
        if (thing, name) in self.attributes:
            return self.attributes[thing, name]
        key = isinstance(thing, Facet) and (thing.owner, f"{thing.entity.name}.{name}")
        if key in self.attributes:
            return self.attributes[key]
        owner = owner_of(thing)
        machine = owner.hosts()[-1] if owner and owner.host else owner
        if name == "ip_address" and (machine, "private_address") in self.attributes:
            return self.attributes[machine, "private_address"]  # type: ignore[index]
        value = self.world.property(thing, name, "attributes")
        if value is None and name in thing.entity.shape.attributes:
            message = f"Nothing gives {name} of {thing.entity} a value, so it is empty."
            self.world.refuse(place, message, severity="warning")
        return "" if value is None else value


_HOT_FUNCTIONS = (
    r"get_(attr|file|param|resource)|list_(join|concat\w*)|str_(replace\w*|split)|map_(merge|replace)"
    r"|digest|repeat|resource_facade|yaql|if|filter|make_url|contains|Ref|Fn::\w+"
)


def _is_list(value: Any) -> bool:
    if type(value) is not Deferred:
        return isinstance(value, list)
    if value.function == "concat":
        return any(map(_is_list, value.arguments))
    return value.schema is not None and value.schema.base == "list"


def _joined(parts: list[Any], glue: str) -> Json:
    """Not list_join, which refuses numbers. A call's place is marked as no text here could be."""
    calls = {at: own for at, own in enumerate(parts) if isinstance(own, dict)}
    words = ["" if at in calls else text_of(own) for at, own in enumerate(parts)]
    used = set(re.findall(r"<(\d+)>", glue.join(words)))
    marks = (f"<{number}>" for number in count() if str(number) not in used)
    params = {}
    for at, mark in zip(calls, marks, strict=False):
        words[at], params[mark] = mark, calls[at]
    return {"str_replace": {"template": glue.join(words), "params": params}}
