"""Check one resource."""

from __future__ import annotations

from typing import Any, NamedTuple

from designer.engine.hot import codes, keywords, members
from designer.engine.hot.evaluator import Evaluator, Spot, Use
from designer.engine.hot.instances import Instance
from designer.engine.hot.memory import remembered
from designer.engine.hot.properties import Checker
from designer.engine.hot.scope import Header, Question, Scope
from designer.engine.hot.values import OMITTED, Unknown, may_be
from designer.engine.model import codes as common
from designer.engine.model.diagnostics import Severity
from designer.engine.model.findings import Finding
from designer.engine.model.words import listing
from designer.engine.source.tree import Map, Node, Pair, Seq, is_null, string

_HOT_KEYS = frozenset(keywords.RESOURCE_KEYS)
_CFN_KEYS = frozenset(keywords.CFN[4:-1])
_POLICIES = ("Delete", "Retain", "Snapshot")


class Resource(NamedTuple):
    name: str
    pair: Pair
    header: Header
    written_type: str
    instances: list[Instance]
    uses: list[Use]
    findings: list[Finding]
    asked: dict[Question, Any]
    secrets: list[tuple[str, Node]]
    spots: dict[tuple[int, str], Spot]
    """Where each value for a nested template was written, by instance and property."""

    @property
    def properties(self) -> dict[str, Any]:
        return (self.instances[0].properties or {}) if self.instances else {}

    def is_a(self, name: str) -> bool:
        return self.header.type is not None and name in self.header.type.lineage


def check_resource(scope: Scope, pair: Pair) -> Resource:
    return remembered(scope, pair, "", _read)


def _read(ev: Evaluator, pair: Pair) -> Resource:
    return _Reader(ev, pair).read()


class _Reader:
    def __init__(self, ev: Evaluator, pair: Pair) -> None:
        self.pair = pair
        self.words = ev.scope.template.words
        self.ev = ev
        self.found = self.ev.found
        self.header: Header = self.ev.ask("resource", pair.name)
        self.checker = Checker(self.ev, pair.key, pair.value)
        self.instances: list[Instance] = []
        self.written_type = ""

    def read(self) -> Resource:
        ev, (name, key, body, _) = self.ev, self.pair
        if "/" in name:
            self.found.add(codes.NAME, key, "A resource's name cannot have a slash.")
        if isinstance(body, Map):
            self._check_keys(body)
            if condition := body.entries.get(self.words.condition):
                ev.truth(condition.value)
                with ev.guarded(self.header.condition, taken=self.header.enabled):
                    self._read_body(body.entries)
            else:
                self._read_body(body.entries)
        else:
            self.found.add(common.STRUCTURE, key, f"Resource {name} must be a map with a type.")
        spots = {
            (index, name): self.checker.spot(
                (*own.path, name) if name else (*own.path[:-1], self.words.type)
            )
            for index, own in enumerate(self.instances)
            if own.type.template
            for name in ("", *(own.properties or ()))
        }
        return Resource(
            name, self.pair, self.header, self.written_type, self.instances, ev.uses,
            self.found.items, ev.asked, ev.secrets, spots,
        )  # fmt: skip

    def _check_keys(self, body: Map) -> None:
        version = self.ev.version
        allowed = _HOT_KEYS if version.is_hot else _CFN_KEYS
        for name, pair in body.entries.items():
            if name in allowed:
                if name in ("condition", "external_id") and not keywords.has_conditions(version):
                    keywords.needs_version(pair.key, name, keywords.CONDITIONS_SINCE, self.found)
                continue
            message, kind = f"A resource has no key {name}.", self.header.type
            if kind and name in (kind.properties.fields or ()):
                message += f" It is a property: indent it under {self.words.properties}."
            # Heat skips what it does not know in a CloudFormation resource.
            severity: Severity | None = None if version.is_hot else "warning"
            self.found.unknown(common.UNKNOWN_KEY, pair.key, name, allowed, message, severity)

    def _read_body(self, keys: dict[str, Pair]) -> None:
        ev, words, kind = self.ev, self.words, self.header.type
        self.written_type = (string(keys[words.type].value) if words.type in keys else "") or ""
        if not self.written_type:
            node = keys[words.type].key if words.type in keys else self.pair.key
            message = f"Resource {self.pair.name} needs a {words.type}, written as text."
            self.found.add(common.STRUCTURE, node, message)
        external = "external_id" in keys
        if external or (kind and kind.placeholder):
            ev.failure = "warning"  # Heat never evaluates these properties
        properties = self._properties(keys.get(words.properties))
        if len(keys) > 2 or words.properties not in keys:
            self._read_policies(keys)
        # A misspelt `properties` is one mistake, not also every property that is missing.
        misspelt = words.properties not in keys and any(
            own.rule is common.UNKNOWN_KEY for own in self.found.items
        )
        if self.written_type:
            values = None if external or misspelt else properties
            path, names = (words.properties,), (self.pair.name,)
            self.instances += members.instantiate(
                self.checker, self.written_type, values, path, names
            )

    def _properties(self, pair: Pair | None) -> Any:
        ev = self.ev
        if pair is None:
            return {}
        if not isinstance(pair.value, Map):
            hint = " Remove it, or write {}." if is_null(pair.value) else ""
            self.found.add(common.STRUCTURE, pair.key, f"{pair.name} must be a map.{hint}")
            return None
        ev.early = ev.scope.depth == 0 and ev.failure is None
        if self.header.type and "OS::Heat::ResourceGroup" in self.header.type.lineage:
            custom = pair.value.entries.get("index_var")
            ev.index_word = (custom and string(custom.value)) or "%index%"
        if ev.is_call(pair.value):
            values = ev.value(pair.value)
        else:
            values = {}
            for name, own in pair.value.entries.items():
                ev.label = name
                if (value := ev.value(own.value)) is not OMITTED:
                    values[name] = value
        ev.early, ev.index_word = False, ""
        return values

    def _read_policies(self, keys: dict[str, Pair]) -> None:
        ev, words, kind = self.ev, self.words, self.header.type
        if pair := keys.get(words.depends_on):
            self._depends_on(pair)
        if pair := keys.get(words.metadata):
            metadata = self._map(pair)
            format_ = (
                kind
                and kind.name == "OS::Nova::Server"
                and ev.ask("user data format", self.pair.name)
            )
            if (
                format_ == "SOFTWARE_CONFIG"
                and isinstance(metadata, dict)
                and "deployments" in metadata
            ):
                message = "Heat keeps its own deployments key in the metadata of this server."
                self.checker.report(codes.COMBINATION, (pair.name, "deployments"), message)
        if pair := keys.get(words.update_policy):
            policy = self._map(pair)
            if kind and not kind.placeholder and isinstance(policy, dict):
                self.checker.update_policy = self.checker.check_map(
                    kind.update_policy, policy, (pair.name,)
                )
        if pair := keys.get(words.deletion_policy):
            self._deletion_policy(pair)
        if (pair := keys.get(words.description)) and string(pair.value) is None:
            self.found.add(common.STRUCTURE, pair.key, f"{pair.name} must be text.")
        if pair := keys.get("external_id"):
            ev.label, ev.failure = pair.name, None
            if not may_be(ev.value(pair.value), "string"):
                self.found.add(codes.POLICY, pair.value, "external_id must be text.")
            if any(use.kind == "depends_on" for use in ev.uses):
                message = "A resource with an external_id cannot have depends_on."
                self.found.add(codes.POLICY, keys[words.depends_on].key, message)
            ev.uses.clear()  # Heat does not wait for anything on its behalf

    def _map(self, pair: Pair) -> Any:
        self.ev.label = pair.name
        if not isinstance(pair.value, Map):
            self.found.add(common.STRUCTURE, pair.key, f"{pair.name} must be a map.")
        return self.ev.value(pair.value)

    def _depends_on(self, pair: Pair) -> None:
        ev = self.ev
        ev.label = ""
        for node in pair.value.items if isinstance(pair.value, Seq) else [pair.value]:
            name = string(node)
            if name is None:
                message = f"{pair.name} takes plain names of resources, with no function."
                self.found.add(common.STRUCTURE, pair.key if is_null(node) else node, message)
            elif ev.ask("resource", name) is None:
                names, message = ev.scope.template.resources, f"There is no resource {name}."
                self.found.unknown(codes.UNKNOWN_RESOURCE, node, name, names, message)
            else:
                ev.use("depends_on", name, node)

    def _deletion_policy(self, pair: Pair) -> None:
        self.ev.label = pair.name
        policy, kind = self.ev.value(pair.value), self.header.type
        if type(policy) is Unknown:
            return
        word = str(policy)
        if word in map(str.lower, _POLICIES) and self.ev.version.since("2016-10-14"):
            word = word.title()
        if word not in _POLICIES:
            message = f"{pair.name} must be {listing(_POLICIES)}."
            self.found.unknown(codes.POLICY, pair.value, word, _POLICIES, message)
        elif word == "Snapshot" and kind and not (kind.snapshots or kind.placeholder):
            self.found.add(codes.POLICY, pair.value, f"Heat cannot snapshot an {kind.name}.")
