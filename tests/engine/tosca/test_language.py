import json
import re

import pytest
import yaml

from designer.engine import dialects
from designer.engine.source.limits import InputError
from designer.engine.tosca import exporting
from designer.engine.tosca.check import check
from designer.engine.tosca.edits.add import modelling_profile
from designer.engine.tosca.running import packing
from tests.support.designs import as_files, environments, example, meaning
from tests.support.tosca import built, checked, creating, design, problems, service, tosca

# A line that ends in `# rule` must get that error, or with `?` that warning. No other may get any.
CASES = {
    "YAML 1.2": """
        node_types:
          N: {properties: {word: {type: string}, flag: {type: boolean}, mode: {type: integer}}}
        service_template:
          node_templates:
            a: {type: N, properties: {word: yes, flag: true, mode: 0o17}}
            b: {type: N, properties: {word: 1e3, flag: true, mode: 1}}  # value
            c: {type: N, properties: {word: "1", flag: yes, mode: 1}}  # value
    """,
    "versions are not numbers": """
        node_types:
          N: {properties: {v: {type: version, constraints: [greater_than: 1.9]}}}
        topology_template:
          node_templates:
            a: {type: N, properties: {v: 1.10}}
            b: {type: N, properties: {v: 1.8}}  # constraint
    """,
    "units": """
        data_types:
          Length: {derived_from: scalar, units: {m: 1}, prefixes: {"": 1, c: 0.01}}
          Short: {derived_from: Length, validation: {$less_or_equal: [$value, 10 cm]}}
          Odd: {derived_from: scalar, units: {a: 2}}  # definition
        node_types:
          N: {properties: {size: {type: Short}}}
        service_template:
          node_templates:
            a: {type: N, properties: {size: 0.1 m}}
            b: {type: N, properties: {size: 11 cm}}  # constraint
            c: {type: N, properties: {size: 1 kg}}  # value
    """,
    "data of any depth": """
        data_types:
          Tree:
            properties:
              name: {type: string}
              twigs: {type: list, entry_schema: Tree, required: false}
        node_types:
          N: {properties: {tree: {type: Tree}}}
        service_template:
          node_templates:
            a:
              type: N
              properties:
                tree:
                  name: a
                  twigs:
                    - name: b
                      twigs:
                        - {nome: c, name: c}  # unknown-property
                        - {}  # missing-property
    """,
    "refinement": """
        node_types:
          A: {properties: {p: {type: integer}, q: {type: string, value: x}}}
          B: {derived_from: A, properties: {p: {type: string}}}  # derivation
          C: {derived_from: A, properties: {p: {required: false}}}  # derivation
          D: {derived_from: A, properties: {q: y}}  # derivation
          E: {derived_from: E}  # derivation
    """,
    "requirements": """
        service_template:
          node_templates:
            vm: {type: Compute, capabilities: {host: {properties: {num_cpus: 1}}}}
            net: {type: Network}
            a: {type: DBMS, requirements: [host: net]}  # requirement
            b: {type: DBMS, requirements: [host: nowhere]}  # unknown-name
            c: {type: DBMS}  # open-requirement?
            d:
              type: DBMS
              requirements:
                - host:  # requirement
                    node: vm
                    node_filter: {$greater_than: [$get_property: [SELF, CAPABILITY, num_cpus], 2]}
    """,
    "paths": """
        service_template:
          node_templates:
            vm: {type: Compute}
            a: {type: DBMS, requirements: [host: vm],
                properties: {port: {$get_property: [SELF, port]}}}  # function
          outputs:
            good: {value: {$get_attribute: [a, RELATIONSHIP, host, TARGET, private_address]}}
            bad: {value: {$get_attribute: [a, RELATIONSHIP, host, TARGET, address]}}  # function
            worse: {value: {$get_input: nothing}}  # function
    """,
    "inputs in artifacts are 2.0": """
        repositories:
          store: {url: {$get_input: where}}
        service_template:
          inputs: {where: {type: string}}
          node_templates:
            vm: {type: Compute, artifacts: {a: {type: File, file: {$get_input: where}}}}
    """,
    "and not portable in 1.x": """
        repositories:
          store: {url: {get_input: where}}  # portability?
        topology_template:
          inputs: {where: {type: string}}
          node_templates:
            vm: {type: Compute,
                 artifacts: {a: {type: File, file: {get_input: where}}}}  # portability?
    """,
    "workflows": """
        service_template:
          node_templates:
            vm: {type: Compute}
          workflows:
            w:
              steps:
                one: {target: vm, activities: [call_operation: Standard.begin]}  # workflow
                two: {target: vm, activities: [set_state: up], on_success: [three]}  # workflow
    """,
    "members": """
        group_types: {Machines: {members: [Compute]}}
        service_template:
          node_templates:
            disk: {type: Root}
          groups:
            all: {type: Machines, members: [disk]}  # member
    """,
    "mappings": """
        node_types: {N: {capabilities: {c: Node}}}
        service_template:
          node_templates:
            vm: {type: Compute}
          substitution_mappings:
            node_type: N
            capabilities:
              c: [vm, nothing]  # substitution
              d: [[]]  # substitution
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_each_mistake_is_on_its_line(name):
    lines = tosca(CASES[name]).split("\n")
    marks = [(n, re.search(r"# ([\w-]+)(\??)$", line)) for n, line in enumerate(lines, 1)]
    expected = [("warning" if own[2] else "error", f"tosca-{own[1]}", n) for n, own in marks if own]
    assert problems(CASES[name]) == expected


def test_namespaces_and_profiles():
    head = "tosca_definitions_version: tosca_2_0\n"
    files = design(
        head + "imports: [{profile: acme, namespace: a}]\nservice_template:\n  node_templates:\n"
        "    good: {type: 'a:b:Deep'}\n    bad: {type: Deep}\n",
        {
            "lib/any-name.yaml": head
            + "profile: acme\nimports: [{url: deep.yaml, namespace: b}]\n",
            "lib/deep.yaml": head + "imports: [any-name.yaml]\nnode_types: {Deep: {}}\n",
        },
    )
    assert problems(files) == [("error", "tosca-unknown-name", 6)]


def test_a_remote_import_is_never_fetched_and_its_pinned_copy_is_read():
    text = (
        "tosca_definitions_version: tosca_2_0\nimports: [https://types.example/t.yaml]\n"
        "service_template: {node_templates: {a: {type: T}}}"
    )
    assert problems(text) == [("warning", "remote-file", 2)]
    pinned = {
        "remote/types.example/t.yaml": "tosca_definitions_version: tosca_2_0\nnode_types: {U: {}}"
    }
    assert problems(design(text, pinned)) == [("error", "tosca-unknown-name", 3)]


VARIABLES = design(
    """
    topology_template:
      inputs: {where: {type: string, default: a.img}}
      node_templates:
        vm:
          type: $KIND
          description: |
            $KIND
          metadata: {home: $HOME, both: $KIND or $KIND}
          artifacts: {image: {type: File, file: {get_input: where}}}
    """,
    {"settings.yaml": "keyword_variables: {KIND: Compute}\nvariable_sets: {odd: {KIND: Compote}}"},
)


def test_every_set_of_variables_is_checked():
    (error,) = checked(VARIABLES).errors
    assert (error.line, error.message) == (6, "With the set odd: There is no node type Compote.")
    assert checked(VARIABLES, variables={"KIND": "Network"}).service.nodes["vm"].is_a("network")


def test_a_plain_export_replaces_only_whole_declared_names():
    plain = exporting.plain_files(VARIABLES, "main.yaml", ["settings.yaml"])
    expected = VARIABLES["main.yaml"].text.replace("type: $KIND", "type: Compute")
    assert plain["main.yaml"].text == expected.replace("{get_input: where}", "a.img")
    assert list(plain) == ["main.yaml"]
    assert problems(plain) == []


def test_a_policy_gives_values_that_a_node_does_not_set():
    files, root = example("tosca-cluster")
    store = check(files, root, ["settings.yaml"]).service.nodes["store"]
    assert store.origin("properties", "port").by == "the policy ports"
    plain = meaning(exporting.plain_files(files, root, ["settings.yaml"])[root])
    assert plain["topology_template"]["node_templates"]["store"]["properties"] == {"port": 6400}
    assert files["hotplate-modelling.yaml"].text == modelling_profile(1)


@pytest.mark.parametrize("name", ["tosca-shop", "tosca-cluster"])
@pytest.mark.parametrize("spelling", ["as it is", "utf-16 with CRLF", "JSON"])
def test_our_examples_are_clean_however_they_are_saved(name, spelling):
    files, root = example(name)
    text = files[root].text
    saved = {"JSON": json.dumps(yaml.safe_load(text), indent=1, sort_keys=True), "as it is": text}
    files |= as_files({root: saved.get(spelling) or text.replace("\n", "\r\n").encode("utf-16")})
    analysis = check(files, root, environments(files))
    assert analysis.diagnostics == []
    assert len(analysis.by_default.deploy.steps) == {"tosca-shop": 27, "tosca-cluster": 9}[name]


@pytest.mark.parametrize(
    ("call", "value"),
    [
        ("{$concat: [a, 1.10, true]}", "a1.10true"),
        ("{$token: ['a:b;c', ':;', 2]}", "c"),
        ("{$join: [[a, b], '-']}", "a-b"),
        ("{$remainder: [7, 3]}", 1),
        ("{$round: [2.5]}", 2),
        ("{$union: [[1, 2], [2, 3]]}", [1, 2, 3]),
        ("{$xor: [true, {$has_key: [{a: 1}, b]}]}", True),
        ("{$sum: [$get_property: [disk, size], 500 MB]}", "1.5 GB"),
        ("{$sum: [{$product: [$get_property: [disk, size], 0]}, 0.1 GB, 0.2 GB]}", "0.3 GB"),
        ("{$has_prefix: [[1, 2, 3], [1, 2]]}", True),
        ("{$has_suffix: [[1, 2, 3], [1, 2]]}", False),
        ("{$contains: [[0, 1, 2], [1, 2]]}", True),
        ("{$contains: [[[0, 1, 2, 3]], [1, 2]]}", False),
        ("{$has_all_entries: [[1, a, 2.0], [a, 2]]}", True),
        ("{$has_any_entry: [[1, 0], [true, '1']]}", False),
        ("$$word", "$word"),
    ],
)
def test_functions(call, value):
    nodes = "{disk: {type: BlockStorage, properties: {size: 1 GB}}}"
    own = service(
        f"service_template: {{node_templates: {nodes}, outputs: {{o: {{value: {call}}}}}}}"
    )
    assert own.outputs["o"][0] == value


def test_values_that_double_at_each_step_are_refused():
    nodes = {"n0": {"type": "N", "properties": {"p": "xx", "q": [1]}}}
    for n in range(1, 40):
        text, listed = ({"$get_property": [f"n{n - 1}", own]} for own in "pq")
        nodes[f"n{n}"] = {
            "type": "N",
            "properties": {"p": {"$concat": [text, text]}, "q": {"$concat": [listed, listed]}},
        }
    types = (
        "node_types: {N: {properties: {p: {type: string}, q: {type: list, "
        "entry_schema: integer}}}}\n"
    )
    errors = checked(types + f"service_template: {json.dumps({'node_templates': nodes})}").errors
    assert {own.message for own in errors} == {
        "$concat makes more than 1,000,000 characters.",
        "This grows to more than 100,000 values.",
    }


@pytest.mark.parametrize("odd", ["0", "{a: b}"])
def test_a_capability_that_is_no_name_is_one_error(odd):
    text = (
        f"node_types: {{N: {{requirements: [r: {{capability: {odd}, relationship: DependsOn}}]}}}}"
    )
    assert problems(text) == [("error", "structure", 3)]


@pytest.mark.parametrize(("low", "rules"), [(1, []), (9, ["tosca-constraint"] * 2)])
def test_two_properties_can_be_validated_against_each_other(low, rules):
    def bound(test, other):
        return {
            "type": "integer",
            "validation": {test: ["$value", {"$get_property": ["SELF", other]}]},
        }

    kind = {
        "properties": {"low": bound("$less_than", "high"), "high": bound("$greater_than", "low")}
    }
    files = built(
        {"n": {"type": "N", "properties": {"low": low, "high": 5}}}, top={"node_types": {"N": kind}}
    )
    assert [own.rule for own in checked(files).diagnostics] == rules


def test_a_plain_export_keeps_digits_and_types():
    text = """
        node_types:
          N: {properties: {share: {type: float}, release: {type: version}}}
        policy_types:
          hotplate.policies.Defaults: {properties: {values: {type: map}}}
        topology_template:
          node_templates:
            n: {type: N, properties: {share: $SHARE}}
          policies:
            - p:
                type: hotplate.policies.Defaults
                targets: [n]
                properties: {values: {release: 1.10}}
    """
    files = design(text, {"settings.yaml": "keyword_variables: {SHARE: 2.50}"})
    plain = exporting.plain_files(files, "main.yaml", ["settings.yaml"])
    assert checked(plain).errors == []
    node = meaning(plain["main.yaml"])["topology_template"]["node_templates"]["n"]
    assert node["properties"] == {"share": 2.5, "release": "1.10"}


def test_an_empty_value_is_no_value():
    def count(**more):
        nodes = {"vm": {"type": "Compute", "count": {"$get_input": "n"}}}
        return len(service(built(nodes, inputs={"n": {"type": "integer", **more}}), n="").world.all)

    assert count(default=3) == 3
    with pytest.raises(InputError, match="n: This needs a value"):
        count()


def test_the_order_of_inputs_is_no_change_and_a_digit_is_one():
    def changes(*inputs):
        sides = [
            checked(built({"vm": {"type": "Compute", "interfaces": creating(**own)}}))
            for own in inputs
        ]
        return dialects.compare(*sides).changes

    assert changes({"a": 1, "b": {"x": 1, "y": 2}}, {"b": {"y": 2, "x": 1}, "a": 1}) == []
    old = built({"vm": {"type": "Compute", "interfaces": creating(version=1.1)}})
    new = old | as_files({"main.yaml": old["main.yaml"].text.replace("1.1", "1.10")})
    (change,) = dialects.compare(checked(old), checked(new)).changes
    assert (change.impact, change.fields[0][1:3]) == ("replace", ("1.1", "1.10"))


def test_two_assignments_to_one_target_have_their_own_steps():
    way = {"type": "DependsOn", "interfaces": {"Configure": {"operations": {"add_target": "s.sh"}}}}
    twice = [{"dependency": {"node": "a", "relationship": way}}] * 2
    own = service(
        built({"a": {"type": "Compute"}, "b": {"type": "Compute", "requirements": twice}})
    )
    assert len({step.id for step in own.deploy.steps if step.name == "add_target"}) == 2


def test_inputs_that_would_share_a_variable_are_refused_over_ssh():
    own = service(
        built({"vm": {"type": "Compute", "interfaces": creating(**{"a-b": 1, "a.b": 2})}})
    )
    packing.check(own)
    assert [each.message for each in own.world.errors()] == [
        "The inputs a-b and a.b would both be the variable a_b."
    ]
