"""A stack with its provider templates written out, by logic that shares nothing with the engine."""

import posixpath

from tests.support.designs import meaning


def flatten(files, root):
    """Each resource and output, with the values of parameters and nested outputs put in."""
    resources = {}
    outputs = _Level(files, root, None, resources).walk()
    return resources, outputs


def needs(resources):
    """For each resource, all that is built before it."""

    def direct(value):
        if isinstance(value, dict):
            named = [value["get_resource"]] if "get_resource" in value else []
            named += value["get_attr"][:1] if "get_attr" in value else []
            return named + direct(list(value.values()))
        return [own for item in value for own in direct(item)] if isinstance(value, list) else []

    found = {}
    for name in resources:
        seen = [name]
        for current in seen:
            body = resources[current]
            seen += {*direct(body), *body["depends_on"]} - set(seen)
        found[name] = set(seen[1:])
    return found


def without_order(flat):
    return {name: body | {"depends_on": []} for name, body in flat[0].items()}, flat[1]


class _Level:
    def __init__(self, files, path, passed, resources, waits=()):
        self.files, self.path, self.passed, self.resources = files, path, passed, resources
        self.data, self.waits = meaning(files[path]), list(waits)
        self.own = self.data.get("resources") or {}

    def is_nested(self, name):
        return self.own[name]["type"].endswith("part.yaml")

    def nested(self, name):
        body = self.own[name]
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self.path), body["type"]))
        passed = self.value(body.get("properties") or {})
        return _Level(self.files, path, passed, self.resources, self.after(body))

    def after(self, body):
        names = body.get("depends_on") or []
        return [
            own
            for name in ([names] if isinstance(names, str) else names)
            for own in (self.nested(name).own if self.is_nested(name) else [name])
        ]

    def walk(self):
        for name, body in self.own.items():
            if self.is_nested(name):
                self.nested(name).walk()
            else:
                self.resources[name] = self.value(body) | {
                    "depends_on": self.after(body) + self.waits
                }
        return self.value(self.data.get("outputs") or {})

    def value(self, value):
        if isinstance(value, list):
            return [self.value(own) for own in value]
        if not isinstance(value, dict):
            return value
        new = {key: self.value(own) for key, own in value.items()}
        argument = next(iter(new.values()), None)
        name, *steps = argument if isinstance(argument, list) and argument else [argument]
        if list(new) == ["if"] and steps[1:] == [None]:
            return steps[0]  # a resource that is switched off reads as null anyway
        if list(new) == ["get_param"] and self.passed and name in self.passed:
            return _step(self.passed[name], steps)
        if list(new) == ["get_attr"] and name in self.own and self.is_nested(name):
            inner = self.nested(name)
            return _step(inner.value(inner.data["outputs"][steps[0]]["value"]), steps[1:])
        return _step(new, []) if list(new) == ["get_param"] else new


def _step(call, steps):
    ((function, argument),) = call.items()
    whole = [*(argument if isinstance(argument, list) else [argument]), *steps]
    return {function: whole if len(whole) > 1 or function == "get_attr" else whole[0]}
