import json

import pytest

from benchmarks import shapes
from designer.engine.hot.check import check
from designer.engine.hot.compare.designs import compare
from designer.engine.model.diagnostics import only_in
from designer.engine.source import documents
from tests.support import updates
from tests.support.designs import analyse, as_files, meaning


def verdicts(old, new):
    return {
        own.node: f"{own.impact} {own.disruption}".removesuffix(" none")
        for own in compare(old, new).changes
    }


def checked(files):
    return check(files, "main.yaml", ["env.yaml"])


def after(text, old, new, others=None):
    assert old in text
    return verdicts(analyse(text, others), analyse(text.replace(old, new), others))


@pytest.mark.parametrize("name", updates.UPDATES)
def test_each_update(name):
    pairs, expected = updates.UPDATES[name]
    assert verdicts(checked(updates.files()), checked(updates.files(*pairs))) == expected


def test_the_same_design_as_json_is_no_change():
    files = updates.files()
    other = files | as_files({"main.yaml": json.dumps(meaning(files["main.yaml"]))})
    assert compare(checked(files), checked(other)) == ([], [])


def test_data_loss_comes_first_with_its_cause():
    pairs = "name: first", "name: second", "10.9.0.0", "10.8.0.0", "default: hello", "default: hi"
    found = compare(checked(updates.files()), checked(updates.files(*pairs)))
    assert [own.node for own in found.changes] == ["server", "subnet", "port", "net"]
    assert found.changes[0].reasons == [
        "Its disk is lost.",
        "user_data changes: it reads the parameter greeting.",
    ]
    assert found.changes[2].reasons[0].startswith("fixed_ips changes: it reads subnet, which is")
    assert [own.name for own in found.entries] == ["parameters.greeting"]


VOLUME = """
    parameters:
      zone: {type: string}
      other: {type: string}
      secret: {type: string, hidden: true, default: sesame}
    conditions:
      near: {equals: [{get_param: zone}, a]}
    resources:
      disk:
        type: OS::Cinder::Volume
        properties: {size: 5, availability_zone: {get_param: zone}, name: {get_param: secret}}
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("availability_zone: {get_param: zone}", "availability_zone: a", "unknown unknown"),
        ("_zone: {get_param: zone}", "_zone: {get_param: other}", "unknown unknown"),
        ("size: 5", "size: 4", "unknown"),
        ("properties: {size", "condition: near\n        properties: {size", "unknown unknown"),
        ("OS::Cinder::Volume", "My::Plugin::Disk", "unknown unknown"),
    ],
)  # fmt: skip
def test_what_cannot_be_known_is_said_so(old, new, expected):
    assert after(VOLUME, old, new) == {"disk": expected}


def test_a_retained_volume_is_not_lost():
    text = VOLUME + "        deletion_policy: Retain\n"
    assert after(text, "size: 5", "size: 5, image: i") == {"disk": "replace downtime"}


def test_a_hidden_value_is_never_shown():
    found = compare(analyse(VOLUME), analyse(VOLUME.replace("sesame", "poppy")))
    assert [own.impact for own in found.changes] == ["update"]
    assert "sesame" not in repr(found)
    assert "poppy" not in repr(found)


def test_a_loss_deep_inside_a_shrinking_group_is_found():
    text = """
        resources:
          all: {type: OS::Heat::ResourceGroup, properties: {count: 3, resource_def: {type: a.yaml}}}
    """
    inner = {
        "a.yaml": "heat_template_version: 2021-04-16\n"
        "resources: {disk: {type: OS::Cinder::Volume, properties: {size: 1}}}"
    }
    assert after(text, "count: 3", "count: 2", inner) == {
        "all": "update data-loss",
        "all/2": "delete data-loss",
    }
    assert after(text, "all:", "every:", inner) == {"every": "replace data-loss"}


@pytest.mark.parametrize(
    ("shape", "old", "new"),
    [
        ("tiers", "10.0.3.0/24", "10.9.3.0/24"),
        ("tiers", "default: false", "default: true"),
        (
            "dense",
            "  v7:\n    type: OS::Heat::RandomString\n",
            "  v7:\n    type: OS::Heat::Value\n",
        ),
    ],
)
def test_shared_results_give_the_same_answer_as_separate_ones(shape, old, new):
    text = getattr(shapes, shape)(200)
    shared = after(text, old, new)
    before = analyse(text)
    documents.forget()
    assert shared
    assert verdicts(before, analyse(text.replace(old, new))) == shared


def test_a_problem_that_only_moved_is_not_new():
    text = "resources:\n  a: {type: OS::Heat::None, depends_on: x}\n"
    old, new = analyse(text), analyse(f"\n# moved\n{text}  b: {{type: OS::Nova::Sever}}\n")
    assert [own.rule for own in only_in(new.diagnostics, old.diagnostics)] == ["unknown-type"]
    assert only_in(old.diagnostics, new.diagnostics) == []
