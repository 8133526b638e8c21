"""Read environments and merge them, in order, as Heat does."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Callable
from typing import Any

from designer.engine.hot import codes
from designer.engine.hot.bindings import Given
from designer.engine.hot.parameters import Parameter
from designer.engine.hot.registry import TEMPLATE_SUFFIXES, Key, Mapping, Registry
from designer.engine.model import codes as common
from designer.engine.model.findings import Findings
from designer.engine.model.words import listing
from designer.engine.source.bundle import Source, resolve
from designer.engine.source.tree import Map, Node, Pair, Seq, child, entries, is_null, plain, string

SECTIONS = {
    "parameters": Map,
    "parameter_defaults": Map,
    "resource_registry": Map,
    "parameter_merge_strategies": Map,
    "encrypted_param_names": Seq,
    "event_sinks": Seq,
}
CONTROLS = {
    "hooks": [
        f"{when}-{act}" for when in ("pre", "post") for act in ("create", "update", "delete")
    ],
    "restricted_actions": ["update", "replace"],
}
STRATEGIES = ("overwrite", "merge", "deep_merge")


class Environment:
    def __init__(self, declared: Callable[[str], Parameter | None]) -> None:
        self.parameters: dict[str, Given] = {}
        self.defaults: dict[str, Given] = {}
        self._declared = declared
        self._mappings: dict[Key, Mapping] = {}
        self._strategies: dict[str, str] = {}

    @property
    def registry(self) -> Registry:
        return Registry(tuple(self._mappings.values()))

    def add(self, source: Source, found: Findings) -> None:
        root = source.document.root
        if root is not None and not is_null(root) and not isinstance(root, Map):
            found.add(codes.ENVIRONMENT, root, "An environment must be a map of sections.")
        for name, pair in entries(root).items():
            if name not in SECTIONS:
                message = f"An environment has no section {name}."
                found.unknown(common.UNKNOWN_SECTION, pair.key, name, SECTIONS, message)
            elif is_null(pair.value):
                found.add(codes.ENVIRONMENT, pair.key, f"Heat refuses an empty {name} section.")
            elif not isinstance(pair.value, SECTIONS[name]):
                shape = "a map" if SECTIONS[name] is Map else "a list"
                found.add(codes.ENVIRONMENT, pair.key, f"{name} must be {shape}.")
        strategies = _read_strategies(child(root, "parameter_merge_strategies"), found)
        for section, own in (
            ("parameters", self.parameters),
            ("parameter_defaults", self.defaults),
        ):
            for pair in entries(child(root, section)).values():
                self._set(own, pair, source, strategies, found)
        self._register(child(root, "resource_registry"), (), source.path, found)

    def _set(
        self,
        values: dict[str, Given],
        pair: Pair,
        source: Source,
        strategies: dict[str, str],
        found: Findings,
    ) -> None:
        name, value = pair.name, plain(pair.value)
        earlier = self._strategies.get(name)
        strategy = strategies.get(name) or earlier or strategies.get("default", "overwrite")
        parameter = self._declared(name) if strategy != "overwrite" or earlier else None
        if parameter and value is not None:
            self._strategies.setdefault(name, strategy)
            if earlier and earlier != strategy:
                message = f"An earlier environment uses {earlier} for {name}, not {strategy}."
                found.add(codes.ENVIRONMENT, pair.key, message)
            elif name in values and strategy != "overwrite":
                try:
                    value = _merge(parameter, values[name].value, value, strategy == "deep_merge")
                except (ValueError, TypeError, AttributeError):
                    message = f"This value of {name} cannot be merged with the earlier one."
                    found.add(codes.ENVIRONMENT, pair.key, message)
        elif value is not None:
            self._strategies.setdefault(name, strategy)
        values[name] = Given(value, source, pair.value)

    def _register(self, node: Node | None, above: Key, referrer: str, found: Findings) -> None:
        if base := string(child(node, "base_url")):
            referrer = _rebase(referrer, base)
        for name, pair in entries(node).items():
            key, value = (*above, name), pair.value
            if name in CONTROLS:
                _check_control(pair, found)
            elif isinstance(value, Map):
                self._register(value, key, referrer, found)
            elif is_null(value):
                self._mappings.pop(key, None)
            elif (text := string(value)) is None:
                found.add(codes.ENVIRONMENT, value, f"{name} must map to a type or a template.")
            elif name != "base_url":
                if "::" not in text and not text.endswith(TEMPLATE_SUFFIXES):
                    found.add(codes.NESTED_EXTENSION, value, extension_message(text))
                self._mappings[key] = Mapping(key, text, referrer)


def extension_message(name: str) -> str:
    return f"Heat takes only a .yaml or .template file as a nested template. Rename {name}."


def _rebase(referrer: str, base: str) -> str:
    return posixpath.join(resolve(referrer, base), "_")


def registry_files(source: Source) -> list[tuple[Node, str]]:
    """Each file that an environment's registry names, and the file it is relative to."""

    def below(node: Node | None, referrer: str) -> list[tuple[Node, str]]:
        if base := string(child(node, "base_url")):
            referrer = _rebase(referrer, base)
        named = []
        for name, pair in entries(node).items():
            text = string(pair.value)
            if text and "::" not in text and name != "base_url" and name not in CONTROLS:
                named.append((pair.value, referrer))
            named += below(pair.value, referrer)
        return named

    return below(child(source.document.root, "resource_registry"), source.path)


def _check_control(pair: Pair, found: Findings) -> None:
    allowed = CONTROLS[pair.name]
    for node in pair.value.items if isinstance(pair.value, Seq) else [pair.value]:
        if string(node) not in allowed:
            message = f"{pair.name} must be {listing(allowed)}."
            found.unknown(codes.ENVIRONMENT, node, str(plain(node)), allowed, message)


def _read_strategies(node: Node | None, found: Findings) -> dict[str, str]:
    strategies = {}
    for name, pair in entries(node).items():
        word = str(plain(pair.value))
        if word in STRATEGIES:
            strategies[name] = word
        else:
            message = f"Heat ignores a strategy that is not {listing(STRATEGIES)}."
            found.unknown(codes.ENVIRONMENT, pair.value, word, STRATEGIES, message, "warning")
    return strategies


def _merge(parameter: Parameter, old: Any, new: Any, deep: bool) -> Any:
    match parameter.field.kind:
        case "map":
            return _merge_maps(old, json.loads(new) if isinstance(new, str) else new, deep)
        case "list":
            return _merge_lists(old, new)
        case "string" if isinstance(new, str):
            return old + new
    raise ValueError("no merge for this type")


def _merge_lists(old: Any, new: Any) -> Any:
    if not old:
        return new
    return old + new if isinstance(new, list) else ",".join([old, new])


def _merge_maps(old: Any, new: Any, deep: bool) -> Any:
    if not old:
        return new
    merged = dict(old)
    for key, value in new.items():
        if deep and isinstance(value, dict):
            merged[key] = _merge_maps(old.get(key), value, deep)
        elif deep and isinstance(value, list):
            merged[key] = _merge_lists(old.get(key), value)
        elif deep and isinstance(value, str):
            merged[key] = old.get(key, "") + value
        elif value is not None:
            merged[key] = value
    return merged
