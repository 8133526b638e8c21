import json
from itertools import pairwise

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from designer.engine.tosca.running.plan import count_derived
from designer.engine.tosca.running.world import machine_of
from tests.support.tosca import problems, service

NODE_OPERATIONS = ("create", "configure", "start", "stop", "delete")
LINK_OPERATIONS = (
    *("pre_configure_source", "pre_configure_target", "post_configure_source"),
    *("post_configure_target", "add_target", "add_source", "remove_target"),
)


@st.composite
def services(draw):
    def scripts(interface, names):
        chosen = draw(st.sets(st.sampled_from(names)))
        return {interface: {"operations": {name: "s.sh" for name in names if name in chosen}}}

    nodes, parts = {}, []
    for n in range(draw(st.integers(1, 3))):
        count = {"default_instances": draw(st.integers(1, 3))}
        nodes[f"vm{n}"] = {"type": "Compute", "capabilities": {"scalable": {"properties": count}}}
    machines = list(nodes)
    for n in range(draw(st.integers(1, 5))):
        needs = [{"host": draw(st.sampled_from(machines))}]
        for other in draw(st.sets(st.sampled_from(parts), max_size=2).map(sorted)) if parts else ():
            way = {"type": "DependsOn", "interfaces": scripts("Configure", LINK_OPERATIONS)}
            needs.append({"dependency": {"node": other, "relationship": way}})
        parts.append(f"part{n}")
        interfaces = scripts("Standard", NODE_OPERATIONS)
        nodes[parts[-1]] = {
            "type": "SoftwareComponent",
            "requirements": needs,
            "interfaces": interfaces,
        }
    return service(f"topology_template: {json.dumps({'node_templates': nodes})}")


def order_of(plan):
    graph = networkx.DiGraph([(before, step) for step in plan.steps for before in step.after])
    graph.add_nodes_from(plan.steps)
    closure = networkx.transitive_closure_dag(graph)
    assert all(plan.steps.index(a) < plan.steps.index(b) for a, b in graph.edges)
    return closure.has_edge


@settings(max_examples=settings().max_examples // 2)
@given(services())
def test_the_rules_of_order_hold(own):
    deploy, undeploy = own.deploy, own.undeploy
    before, gone_before = order_of(deploy), order_of(undeploy)
    assert count_derived(own.world, "deploy") == len(deploy.steps)
    assert count_derived(own.world, "undeploy") == len(undeploy.steps)
    stages = ["create", "pre_configure", "configure", "post_configure", "start", "add_"]

    def steps(plan, instance):
        return [
            step for step in plan.steps if step.instance is instance and step.name != "add_source"
        ]

    def stage(step):
        return next(n for n, word in enumerate(stages) if step.name.startswith(word))

    for instance in own.world.all:
        made, unmade = steps(deploy, instance), steps(undeploy, instance)
        assert made[0].name == "create"
        assert unmade[-1].name == "delete"
        assert all(before(a, b) and stage(a) <= stage(b) for a, b in pairwise(made))
        assert all(gone_before(a, b) for a, b in pairwise(unmade))
        for relation in instance.out:
            assert before(steps(deploy, relation.target)[-1], made[0])
            assert gone_before(unmade[-1], steps(undeploy, relation.target)[0])
            joins = [
                step
                for step in deploy.steps
                if step.thing is relation and step.name == "add_source"
            ]
            assert all(
                before(made[-1], step) and step.instance is relation.target for step in joins
            )
    scripted = [step for step in deploy.steps if step.scripts]
    for n, step in enumerate(scripted):
        assert all(
            before(step, later) for later in scripted[n + 1 :] if later.machine is step.machine
        )
    # Nothing waits for another machine unless a relationship leads there.
    for step in deploy.steps:
        near = {
            each for r in step.instance.out + step.instance.into for each in (r.source, r.target)
        }
        assert all(own.machine is step.machine or own.instance in near for own in step.after)


def pairs(own, name="app"):
    return [
        [each.target.index for each in source.out if each.link.name == "uses"]
        for source in own.world.instances(name)
    ]


PAIRED = """
    capability_types: {Room: {properties: {seats: {type: integer, default: 2}}}}
    node_types:
      Db: {capabilities: {room: Room}}
      App: {requirements: [uses: {capability: Room, relationship: DependsOn}]}
    relationship_types: {Uses: {}}
    service_template:
      inputs: {apps: {type: integer, default: 3}}
      node_templates:
        db: {type: Db, count: 3}
        app: {type: App, count: {$get_input: apps}, requirements: [uses: PATTERN]}
""".replace("DependsOn", "Uses")


@pytest.mark.parametrize(
    ("pattern", "apps", "expected"),
    [
        ("[db, $node_index]", 3, [[0], [1], [2]]),
        ("[db, 1]", 2, [[1], [1]]),
        ("[db, {$remainder: [$node_index, 3]}]", 5, [[0], [1], [2], [0], [1]]),
        ("{node: db, count: 3}", 2, [[0, 1, 2], [0, 1, 2]]),
        ("{node: db, count: 2, allocation: {seats: 1}}", 3, [[0, 1], [2, 0], [1, 2]]),
        ("{node: Db, allocation: {seats: 2}}", 2, [[0], [1]]),
        ("db", 0, []),
    ],
)
def test_patterns(pattern, apps, expected):
    own = service(PAIRED.replace("PATTERN", pattern), apps=apps)
    assert pairs(own) == expected
    assert own.world.diagnostics() == []


def test_what_is_left_open_is_said_and_what_cannot_be_had_is_an_error():
    (doubt,) = service(PAIRED.replace("PATTERN", "db")).world.diagnostics()
    assert (doubt.severity, "every app uses db[0]" in doubt.message) == ("warning", True)
    for pattern in ("[db, $node_index]", "{node: db, allocation: {seats: 2}}"):
        (error,) = service(PAIRED.replace("PATTERN", pattern), apps=4).world.diagnostics()
        assert (error.severity, error.message[:29]) == ("error", "app[3] has no target for uses")
    (limit,) = service(PAIRED.replace("PATTERN", "[db, 0]"), apps=10**9).world.diagnostics()
    assert "at most 20,000 instances" in limit.message


def test_in_1x_every_machine_carries_each_component_and_functions_stay_on_it():
    own = service("""
        topology_template:
          node_templates:
            vm: {type: Compute, occurrences: [1, 9], instance_count: 2}
            db: {type: DBMS, requirements: [host: vm]}
            app:
              type: SoftwareComponent
              requirements: [host: vm, dependency: db]
              interfaces:
                Standard:
                  create: {implementation: s.sh, inputs: {db: {get_attribute: [db, tosca_id]}}}
    """)
    read = [
        (str(machine_of(step.instance)), step.inputs["db"])
        for step in own.deploy.steps
        if step.scripts
    ]
    assert read == [("vm[0]", "db[0]"), ("vm[1]", "db[1]")]
    assert own.world.diagnostics() == []


def test_a_declared_workflow_wins():
    own = service("""
        service_template:
          node_templates:
            a: {type: Compute, count: 2, interfaces: {Standard: {operations: {start: s.sh}}}}
            b: {type: Compute, requirements: [dependency: [a, 0]]}
          workflows:
            deploy:
              steps:
                last: {target: a, activities: [call_operation: Standard.start]}
                first: {target: b, activities: [delegate: deploy], on_success: [last]}
    """)
    steps = [
        (str(step.instance), step.name, [str(each.instance) for each in step.after])
        for step in own.deploy.steps
    ]
    assert steps == [
        ("b[0]", "create", []),
        ("a[0]", "start", ["b[0]"]),
        ("a[1]", "start", ["b[0]"]),
    ]


def test_a_cycle_is_shown_as_a_path():
    text = (
        "topology_template: {node_templates: {a: {type: Compute, requirements: [dependency: b]}, "
        "b: {type: Compute, requirements: [dependency: a]}}}"
    )
    assert problems(text) == [("warning", "tosca-cycle", 2)]
    own = service(text)
    assert own.deploy.steps == []
    assert own.world.diagnostics()[0].message == "These wait for each other: a[0] → b[0] → a[0]."


def test_with_no_standard_interface_no_plan_is_derived():
    own = service("""
        interface_types: {Mine: {operations: {go: {}}}}
        node_types: {N: {interfaces: {mine: {type: Mine, operations: {go: s.sh}}}}}
        service_template: {node_templates: {a: {type: N}}}
    """)
    assert len(own.deploy.steps) == 1
    assert "Declare a deploy workflow" in own.world.diagnostics()[0].message
