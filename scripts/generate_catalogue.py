"""Write the catalogue of Heat's types and template versions from Heat's own classes.

Only facts are taken, none of Heat's prose. Run it with `make catalogue`.
"""

from __future__ import annotations

import json
import logging
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unittest import mock

from oslo_service import backend

backend.init_backend(backend.BackendType.THREADING)
logging.disable(logging.CRITICAL)

from heat.engine import constraints, properties, resource, resources, template  # noqa: E402
from heat.engine.resources import template_resource  # noqa: E402
from oslo_config import cfg  # noqa: E402

OUTPUT = Path(__file__).parent.parent / "designer/engine/hot/catalogue.json"
HEAT_ETC = Path(sys.prefix, "etc", "heat")
# Other types give their name as their id until they exist; these give null.
LATE_IDS = ("NeutronResource", "KeyPair", "RemoteStack", "SwiftSignalHandle")
Json = dict[str, Any]


def constraint_facts(rule: Any) -> list[Any]:
    if isinstance(rule, constraints.Range):
        return ["length" if isinstance(rule, constraints.Length) else "range", [rule.min, rule.max]]
    if isinstance(rule, constraints.Modulo):
        return ["modulo", [rule.step, rule.offset]]
    if isinstance(rule, constraints.AllowedValues):
        return ["allowed_values", sorted(rule.allowed, key=str)]
    if isinstance(rule, constraints.AllowedPattern):
        return ["allowed_pattern", rule.pattern]
    return ["custom", rule.name]


def field_facts(schema: Any) -> Json:
    status = schema.support_status.status.lower() if schema.implemented else "unimplemented"
    facts = {
        "kind": schema.type.lower(),
        "required": schema.required,
        "constraints": [constraint_facts(rule) for rule in schema.constraints],
        "update": "forbidden" if schema.immutable else schema.update_allowed and "in-place",
        "status": status != "supported" and status,
        "converts": schema.allow_conversion,
    }
    facts = {key: value for key, value in facts.items() if value}
    if schema.default is not None:
        facts["default"] = schema.default
    if isinstance(schema.schema, constraints.AnyIndexDict):
        facts["item"] = field_facts(schema.schema.value)
    elif schema.schema is not None and schema.type == "Map":
        facts["fields"] = fields_facts(schema.schema)
    return facts


def fields_facts(schemata: Any) -> Json:
    return {name: field_facts(own) for name, own in properties.schemata(schemata).items()}


class Names:
    """Stands in for a client plug-in, whose constants name kinds of cloud object."""

    def __getattr__(self, name: str) -> str:
        return name.removeprefix("RES_TYPE_").lower()


def add_translations(cls: Any, fields: Json) -> None:
    instance = object.__new__(cls)
    instance.client_plugin = lambda *_: Names()
    instance.properties = mock.MagicMock()
    for rule in instance.translation_rules(instance.properties) or []:
        *outer, name = rule.translation_path
        siblings = fields
        for step in outer:
            siblings = siblings[step].get("item", siblings[step])["fields"]
        old = rule.value_name or (rule.value_path or [None])[-1]
        if name not in siblings:
            continue
        if rule.rule == rule.REPLACE and old in siblings:
            siblings[old]["successor"] = name
        elif rule.rule == rule.DELETE:
            siblings[name]["status"] = "ignored"
        elif rule.rule == rule.RESOLVE and isinstance(rule.entity, str):
            siblings[name].get("item", siblings[name])["refers_to"] = f"neutron.{rule.entity}"


def type_facts(cls: Any, names: dict[Any, str]) -> Json:
    lineage = [base.__name__ for base in cls.__mro__]
    fields = fields_facts(cls.properties_schema)
    if "NoneResource" not in lineage:
        add_translations(cls, fields)
    base = resource.Resource
    own_attributes = cls.get_attribute != base.get_attribute or cls.FnGetAtt != base.FnGetAtt
    status = cls.support_status.status.lower()
    facts = {
        "properties": fields,
        "attributes": {
            name: (getattr(schema, "type", None) or "any").lower()
            for name, schema in sorted(cls.attributes_schema.items())
            if name != "show"
        },
        "update_policy": fields_facts(cls.update_policy_schema),
        "status": status != "supported" and status,
        "successor": names.get(cls.support_status.substitute_class),
        "bases": [names[base] for base in cls.__mro__[1:] if base in names],
        "placeholder": "NoneResource" in lineage,
        "neutron": "NeutronResource" in lineage,
        "open_attributes": own_attributes and "TemplateResource" not in lineage,
        "late_id": cls.get_reference_id.__qualname__.partition(".")[0] in LATE_IDS,
        "snapshots": hasattr(cls, "handle_snapshot_delete"),
    }
    return {key: value for key, value in facts.items() if value}


def version_facts() -> Json:
    template.Template({"heat_template_version": "2013-05-23"})  # loads the plug-ins
    versions = {}
    for (key, name), cls in sorted(template._template_classes.items()):
        date = min(other for (_, other), own in template._template_classes.items() if own is cls)
        removed = sorted(n for n, own in cls.functions.items() if own.__name__ == "Removed")
        versions[name] = {
            "key": key,
            "date": date,
            "functions": sorted(set(cls.functions) - set(removed)),
            "removed": removed,
            "condition_functions": sorted(getattr(cls, "condition_functions", ())),
        }
    return versions


def main() -> None:
    cfg.CONF([], project="heat", default_config_files=[], default_config_dirs=[])
    cfg.CONF.import_opt("plugin_dirs", "heat.common.config")
    cfg.CONF.set_override("plugin_dirs", [])
    cfg.CONF.set_override("environment_dir", str(HEAT_ETC / "environment.d"))
    environment = resources.global_env()
    classes, aliases = {}, {}
    for name, info in sorted(environment.registry._registry.items()):
        value = getattr(info, "value", None)
        if isinstance(value, type):
            classes[name] = value
        elif value and value.startswith("file:"):
            text = (HEAT_ETC / value.removeprefix("file:///etc/heat/")).read_text()
            classes[name] = template_resource.generate_class_from_template(name, text, {})
        elif value:
            aliases[name] = value
    names = {cls: name for name, cls in classes.items()}
    types = [
        f"{json.dumps(name)}: {json.dumps(type_facts(cls, names))}" for name, cls in classes.items()
    ]
    head = {
        "heat": version("openstack-heat"),
        "versions": version_facts(),
        "aliases": aliases,
        "constraints": sorted(environment.constraints),
    }
    # A line for each type keeps the diff between two Heat releases readable.
    lines = [f"{json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    OUTPUT.write_text("\n".join(["{", *lines, '"types": {', ",\n".join(types), "}}", ""]))


if __name__ == "__main__":
    main()
