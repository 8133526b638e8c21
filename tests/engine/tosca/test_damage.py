"""Whatever stands in the place of a value, a check ends with diagnostics."""

import copy
import random

import pytest
import yaml

from designer.engine.tosca.dialect import DIALECT
from tests.support.designs import ROOT
from tests.support.tosca import checked, design

ODD = [None, [], {}, 0, -1, 1.5, True, "", "x", [[]], [None], [1, 2], {"x": None}, {1: 2},
    [{"a": {}}], "$node_index", {"get_input": []}, {"$get_input": {}}, {"$get_attribute": ["SELF"]},
    {"get_property": ["SELF", 1, None]}, {"$remainder": [1, 0]}, {"concat": 1}, 10**30]  # fmt: skip


def places(value):
    for key in list(value if isinstance(value, dict) else range(len(value))):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize("example", ["tosca-shop/shop.yaml", "tosca-cluster/cluster.yaml"])
def test_damage_is_reported_and_still_drawn(example):
    path, chance, refused = ROOT / "examples" / example, random.Random(1), 0
    others = {
        str(own.relative_to(path.parent)): own.read_text()
        for own in path.parent.rglob("*.*")
        if own != path
    }
    sound = yaml.safe_load(path.read_text().replace("$STORE_TYPE", "DBMS"))
    for _ in range(150):
        tree = copy.deepcopy(sound)
        holder, key = chance.choice(list(places(tree))[1:])
        holder[key] = chance.choice(ODD)
        analysis = checked(design(yaml.safe_dump(tree, sort_keys=False), others))
        refused += bool(analysis.errors)
        for lens in ("", "instances", "deploy", "types"):
            if view := DIALECT.view(analysis, "main.yaml", lens):
                names = {own.name for own in view.graph.nodes}
                assert all({own.source, own.target} <= names for own in view.graph.edges)
    assert refused > 100
