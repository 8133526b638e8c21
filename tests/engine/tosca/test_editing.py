import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from designer.engine import dialects
from designer.engine.merging import Merge, Tree
from designer.engine.source.editor import NeedsConfirmationError, Workspace
from designer.engine.tosca.check import check
from tests.support.designs import as_files, edited, environments, example, meaning
from tests.support.tosca import built, checked, design, problems
from tests.support.tosca_trials import exercise

BASE = design("""
    # Kept.
    node_types:
      App:
        derived_from: SoftwareComponent
        requirements: [db: {capability: Endpoint.Database, relationship: ConnectsTo}]
    service_template:
      inputs:
        n: {type: integer, default: 2}
      node_templates:
        vm: {type: Compute, count: {$get_input: n}}  # machines
        dbms: {type: DBMS, requirements: [host: [vm, 0]]}
        data: {type: Database, properties: {name: vm}, requirements: [host: dbms]}
        app:
          type: App
          requirements:
            - host: [vm, 1]
      groups:
        all: {type: Root, members: [vm, app]}
      outputs:
        ip: {value: {$get_attribute: [vm, 0, private_address]}}
""")


def ask(question, *arguments, files=BASE):
    dialect, context = dialects.editing(
        Workspace(files), "main.yaml", environments(files), "main.yaml"
    )
    return getattr(dialect, question)(context, *arguments)


def nodes(files):
    return meaning(files["main.yaml"])["service_template"]["node_templates"]


def test_a_rename_reaches_each_reference_and_nothing_else():
    text = edited(BASE, {"op": "rename", "old": "vm", "new": "box"})["main.yaml"].text
    assert text == BASE["main.yaml"].text.replace("vm", "box").replace("name: box", "name: vm")


def test_a_type_is_renamed_under_its_prefix_in_other_files_and_in_variables():
    head = "tosca_definitions_version: tosca_2_0\n"
    files = design(
        head + "imports: [{url: t.yaml, namespace: t}]\nnode_types: {A: {derived_from: 't:A'}}\n"
        "service_template: {node_templates: {a: {type: A}, b: {type: $KIND}}}\n",
        {
            "t.yaml": head + "node_types: {A: {}}\n",
            "settings.yaml": "keyword_variables: {KIND: A}\n",
        },
    )
    after = edited(
        files, {"op": "rename", "file": "t.yaml", "kind": "node_type", "old": "A", "new": "B"}
    )
    assert after["main.yaml"].text == files["main.yaml"].text.replace("t:A", "t:B")
    after = edited(after, {"op": "rename", "kind": "node_type", "old": "A", "new": "C"})
    assert (after["settings.yaml"].text, problems(after)) == ("keyword_variables: {KIND: C}\n", [])


def test_deleting_says_what_depends_on_it_and_leaves_a_valid_file():
    with pytest.raises(NeedsConfirmationError, match="vm is used by dbms, app and ip"):
        edited(BASE, {"op": "delete", "names": ["vm"]})
    after = edited(BASE, {"op": "delete", "names": ["vm"]}, confirmed=True)
    assert {own[1] for own in problems(after)} == {"tosca-open-requirement"}
    assert nodes(after)["app"] == {"type": "App"}


def test_connections_are_offered_only_where_a_requirement_fits():
    offered = ask("connections", "app").existing
    assert {name: ways[0].id for name, ways in offered.items()} == {"vm": "host", "data": "db"}
    after = edited(BASE, {"op": "connect", "source": "data", "target": "app"})
    assert after["main.yaml"].text == BASE["main.yaml"].text.replace(
        "1]\n", "1]\n        - db: data\n"
    )


def test_together_and_separate_write_standard_tosca():
    def machines(files):
        world = checked(files).by_default.world
        return [[str(own.host) for own in world.instances(name)] for name in ("dbms", "app")]

    together = edited(BASE, {"op": "place", "name": "app", "way": "together"})
    assert machines(together) == [["vm[0]", "vm[1]"]] * 2
    apart = edited(together, {"op": "place", "name": "app", "way": "separate"})
    assert machines(apart) == [["vm[0]", "vm[1]"], ["app_vm[0]", "app_vm[1]"]]


def test_the_modelling_profile_is_copied_in_and_makes_no_steps():
    after = edited(
        BASE, {"op": "add_connected", "source": "app", "type": "hotplate.nodes.Extension"}
    )
    assert problems(after) == []
    assert len(checked(after).by_default.deploy.steps) == len(checked(BASE).by_default.deploy.steps)
    links = ask("form", ["service_template", "node_templates", "app"], None, files=after).links
    assert ("Extended by", "extension") in [own[:2] for own in links]


def test_a_form_opens_a_data_type_and_a_short_form_grows():
    form = ask("form", ["service_template", "node_templates", "dbms"], None)
    properties = next(own for own in form.children if own.name == "properties")
    credential = next(own for own in properties.children if own.name == "admin_credential")
    assert [own.name for own in credential.children if own.required] == ["token"]
    path = ["service_template", "node_templates", "data", "requirements", 0, "host", "optional"]
    after = edited(BASE, {"op": "set", "path": path, "value": True})
    assert nodes(after)["data"]["requirements"] == [{"host": {"node": "dbms", "optional": True}}]


def test_text_that_starts_with_a_dollar_stays_text():
    path = ["service_template", "node_templates", "data", "properties", "name"]
    after = edited(BASE, {"op": "set", "path": path, "value": "$node_index"})
    world = checked(after).by_default.world
    assert world.property(world.instances("data")[0], "name") == "$node_index"


def test_completion_and_hover():
    text = BASE["main.yaml"].text
    at = text.index("type: App") + 8
    assert "App" in [own.label for own in ask("complete", at, [])[1]]
    assert ask("hint", at)[2:] == ("main.yaml", 5)


def test_a_quick_fix_adds_what_is_missing():
    files = edited(
        BASE,
        {
            "op": "unset",
            "path": ["service_template", "node_templates", "data", "properties", "name"],
        },
    )
    (error,) = checked(files).errors
    assert problems(edited(files, error.fix.operation)) == []


def test_a_substituted_node_opens_its_service():
    inner = (
        "tosca_definitions_version: tosca_2_0\n"
        "service_template: {substitution_mappings: {node_type: App}}"
    )
    path = ["service_template", "node_templates", "app", "directives"]
    files = edited(
        BASE | as_files({"inner.yaml": inner}), {"op": "set", "path": path, "value": ["substitute"]}
    )
    drawn = dialects.graph(checked(files), "main.yaml")
    assert {own.name: own.opens for own in drawn.nodes if own.opens} == {"app": "inner.yaml"}
    assert drawn.homes == {"dbms": "vm", "data": "dbms", "app": "vm"}


def test_a_diff_follows_inputs_and_scripts():
    files, root = example("tosca-shop")

    def changes(path, old, new):
        after = files | as_files({path: files[path].text.replace(old, new)})
        found = dialects.compare(check(files, root), check(after, root))
        return {own.node: own.impact for own in found.changes}

    assert changes(root, "default: 3", "default: 2") == {
        "app": "delete",
        "app_machine": "delete",
        "proxy": "update",
    }
    assert changes("scripts/create_shard.py", "sql:", "pg:") == {
        "shard": "replace",
        "app": "update",
    }
    assert changes(root, "# Full mesh.", "") == {}


def test_a_merge_carries_an_edit_through_a_rename():
    mine = edited(BASE, {"op": "rename", "old": "data", "new": "orders"})
    theirs = edited(BASE, {"op": "connect", "source": "app", "target": "data"})
    merge = Merge(*(Tree(own, "main.yaml", []) for own in (BASE, mine, theirs)), {})
    assert merge.conflicts == []
    assert nodes(merge.tree.files)["app"]["requirements"][1] == {"db": "orders"}


@settings(max_examples=settings().max_examples // 10)
@given(st.sampled_from(["tosca-shop", "tosca-cluster"]), st.randoms(use_true_random=True))
def test_operations_on_our_examples(name, random):
    exercise(*example(name), random)


def test_a_copy_keeps_the_requirements_that_it_inherits():
    vm, part = {"type": "Compute"}, {"type": "SoftwareComponent", "requirements": [{"host": "vm"}]}
    files = built({"vm": vm, "first": part, "second": {"copy": "first"}})

    def needs_after(**operation):
        after = checked(edited(files, {"source": "second"} | operation))
        assert after.errors == []
        return [
            (own.name, own.target.name) for own in after.service.nodes["second"].links if own.named
        ]

    assert needs_after(op="connect", target="first", way="dependency") == [
        ("host", "vm"),
        ("dependency", "first"),
    ]
    assert needs_after(op="disconnect", target="vm") == []


def test_the_name_of_a_type_has_a_form_like_any_other_value():
    files = built({"vm": {"type": "Compute"}})
    dialect, context = dialects.editing(Workspace(files), "main.yaml", [], "main.yaml")
    form = dialect.form(context, ["service_template", "node_templates", "vm", "type"], None)
    assert (form.entity, form.value) == ("", "Compute")
