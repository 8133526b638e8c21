"""A stack's servers and policies, as the solver takes them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from designer.engine.hot import codes
from designer.engine.hot.compare.terms import Address, Ref, dig
from designer.engine.hot.placing.expansion import Expansion, Item
from designer.engine.hot.stack import Stack
from designer.engine.placement import contradictions
from designer.engine.placement.problem import LEVELS, Finding, Policy, Server, Size
from designer.engine.source.limits import InputError

_ZONE = "availability_zone"


class Census:
    def __init__(
        self,
        stack: Stack,
        lines: Mapping[str, tuple[str, int]] | None = None,
        *,
        sketch: bool = False,
    ) -> None:
        """`lines` says where each resource comes from, if the stack was compiled."""
        self._lines = lines or {}
        self._all = Expansion(stack, sketch=sketch)
        self.items = {own.name: own for own in self._all.items}
        self.unknown = self._all.unknown
        self.mistakes: list[Finding] = []
        self.unread: list[Finding] = []
        """Policies that wait for a value, which is no mistake until a run."""
        self._kinds: dict[str, dict[Address, Item]] = defaultdict(dict)
        for item in self._all.items:
            self._kinds[item.kind.rpartition(":")[2]][item.address] = item
        self._members: dict[Address, list[str]] = defaultdict(list)
        self._keys: dict[str, str] = {}
        self._volumes = self._attached()
        self._servers = [self._server(own) for own in self._kinds["Server"].values()]
        self.has_servers = bool(self._servers or self._kinds["policy"])
        self.policies = [own for own in self._policies() if own.members]

    def servers(self, flavors: Mapping[str, Size]) -> list[Server]:
        found, unsized = [], {}
        for server in self._servers:
            values = self.items[server.name].values
            flavor = values.get("flavor")
            size = flavors.get(flavor) if isinstance(flavor, str) else None
            if size is None:
                unsized[server.file, server.line] = self.items[server.name].resource.name
            elif not values.get("image"):  # it boots from a volume
                size = size._replace(disk_gb=0)
            found.append(server._replace(size=size or Size()))
        self.unknown += [
            f"{own} counts as no load, as its flavor is not known." for own in unsized.values()
        ]
        return found

    def errors(self) -> list[Finding]:
        return [*self.mistakes, *contradictions.find(self._servers, self.policies)]

    def _refuse(self, item: Item, message: str) -> None:
        self.mistakes.append(Finding(item.name, message, *self._line(item)))

    def _read(self, item: Item, *steps: Any) -> Any:
        return self._all.follow(dig(item.terms, steps))

    def _policy_read(self, item: Item) -> Ref | None:
        term = self._read(item, _ZONE)
        return term if isinstance(term, Ref) and term.address in self._kinds["policy"] else None

    def _attached(self) -> dict[Address, list[Item]]:
        pairs = [
            (self._read(own, "instance_uuid"), self._read(own, "volume_id"))
            for own in self._kinds["VolumeAttachment"].values()
        ]
        for own in self._kinds["Server"].values():
            for word in ("block_device_mapping", "block_device_mapping_v2"):
                if isinstance(devices := self._read(own, word), list):
                    pairs += [
                        (Ref(own.address), self._read(own, word, n, "volume_id"))
                        for n in range(len(devices))
                    ]
        found = defaultdict(list)
        for server, volume in pairs:
            if (
                isinstance(server, Ref)
                and isinstance(volume, Ref)
                and volume.address in self._kinds["Volume"]
            ):
                found[server.address].append(self._kinds["Volume"][volume.address])
        return found

    def _server(self, item: Item) -> Server:
        written, read, key = item.values.get(_ZONE), self._policy_read(item), ""
        zone, _, host = written.partition(":") if isinstance(written, str) else ("", "", "")
        joined = [own for own in item.after if own in self._kinds["policy"]]
        volumes = self._volumes.get(item.address, [])
        if read:
            key = self._key(item, read)
            joined.append(read.address)
            zone = self._zone_of_volumes(item, key, volumes)
        elif joined:
            self._refuse(
                item,
                f"{item.resource.name} joins {joined[0][-1]}, "
                f"so it must read its {_ZONE} from a policy.",
            )
        group = self._read(item, "scheduler_hints", "group")
        if isinstance(group, Ref):
            joined.append(group.address)
        elif group:
            self.unknown.append(f"{item.resource.name} is in a server group outside the stack.")
        for address in dict.fromkeys(joined):
            self._members[address].append(item.name)
        names = tuple(own.name for own in volumes)
        return Server(
            item.name, Size(), zone, host.partition(":")[0], False, key, names, *self._line(item)
        )

    def _key(self, item: Item, read: Ref) -> str:
        steps, name = read.steps or (), item.resource.name
        if len(steps) != 2 or steps[0] != "zones" or not isinstance(steps[1], str):
            self._refuse(
                item,
                f"{name} must read [{read.address[-1]}, zones, KEY], with a key that is known.",
            )
            return ""
        if (other := self._keys.setdefault(steps[1], item.name)) != item.name:
            advice = "In a group, pass all of zones and a key with the index to a nested template."
            same = self.items[other].resource.pair is item.resource.pair
            self._refuse(
                item,
                f"Another server reads the key of {name}. "
                f"{advice if same else 'Give each its own.'}",
            )
        return steps[1]

    def _zone_of_volumes(self, server: Item, key: str, volumes: list[Item]) -> str:
        """A volume that names its zone holds its server there. Any other follows the server."""
        named = {own for each in volumes if isinstance(own := each.values.get(_ZONE), str) and own}
        if len(named) > 1:
            self._refuse(server, f"The volumes of {server.resource.name} are in different zones.")
        for volume in volumes if key else ():
            read, zone = self._policy_read(volume), volume.values.get(_ZONE)
            if (read.steps != ("volume_zones", key)) if read else not zone:
                advice = (
                    f"Read its {_ZONE} from volume_zones, with the key of {server.resource.name}."
                )
                self._refuse(
                    volume,
                    f"{volume.resource.name} could land in another zone than its server. {advice}",
                )
        return min(named, default="")

    def _policies(self) -> Iterator[Policy]:
        for address, item in self._kinds["ServerGroup"].items():
            word, most = (
                dig(item.values, ["policies", 0]),
                dig(item.values, ["rules", "max_server_per_host"]),
            )
            if isinstance(word, str):
                rule, number = (
                    "apart" if "anti" in word else "together",
                    int(most) if isinstance(most, int | float) else 1,
                )
                members = tuple(self._members[address])
                yield Policy(
                    item.name,
                    rule,
                    "host",
                    members,
                    max(number, 1),
                    int("soft" in word),
                    True,
                    *self._line(item),
                )
        for address, item in self._kinds["policy"].items():
            kind, level, count, weight = map(item.values.get, ("rule", "level", "number", "weight"))
            if (
                isinstance(kind, str)
                and level in LEVELS
                and isinstance(count, int | float)
                and isinstance(weight, int | float)
            ):
                members = tuple(self._members[address])
                yield Policy(
                    item.name,
                    kind,
                    level,
                    members,
                    int(count),
                    -int(-weight // 1),
                    False,
                    *self._line(item),
                )
            else:
                self.unread.append(
                    Finding(
                        item.name,
                        f"The values of {item.name} must be known before a run.",
                        *self._line(item),
                    )
                )

    def _line(self, item: Item) -> tuple[str, int]:
        template = item.frame.template
        own = template.path, template.source.document.line(item.resource.pair.key)
        return self._lines.get(item.name, own)


def report_errors(stack: Stack) -> None:
    with suppress(InputError):  # too many to count, which a run says
        census = Census(stack)
        for own in census.errors():
            item = census.items[own.resource]
            found = stack.scope.run.found(item.frame.template.source)
            found.add(codes.PLACEMENT, item.resource.pair.key, own.message)
