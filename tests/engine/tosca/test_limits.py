"""Past a limit comes a refusal, and below it the work grows with the input."""

import sys

import pytest
import yaml

from designer.engine import plans
from designer.engine.source import documents
from designer.engine.tosca import budget, exporting
from tests.support.designs import as_files, edited, meaning
from tests.support.tosca import NEW, OLD, built, checked, creating, design, service

VM = {"type": "Compute"}
TEXT = {"type": "string", "required": False}
BOX = {
    "derived_from": "Compute",
    "properties": {"p": TEXT},
    "attributes": {"a": {"type": "string"}},
}
TYPES = {"node_types": {"Box": BOX}}


def hosted(*more, on="vm", **keys):
    return {"type": "SoftwareComponent", "requirements": [{"host": on}, *more], **keys}


def refusals(files):
    text, problems = exporting.as_hot(files, "main.yaml", [], {}, None)
    assert text == ""
    return {own.message for own in problems if own.severity == "error"}


@pytest.mark.parametrize(
    ("section", "name", "call"),
    [("properties", "p", "$get_property"), ("attributes", "a", "$get_attribute")],
)
@pytest.mark.parametrize(("width", "words"), [(3, "100,000 values"), (1, "30 levels")])
def test_what_is_known_only_in_a_run_cannot_grow_either(section, name, call, width, words):
    nodes = {"n0": {"type": "Box", section: {name: {"$get_attribute": ["SELF", "state"]}}}}
    for n in range(1, 36):
        value = {"$concat": [{call: [f"n{n - 1}", name]}] * width}
        nodes[f"n{n}"] = {"type": "Box", section: {name: value}}
    (message,) = refusals(built(nodes, top=TYPES, outputs={"o": {"value": {call: ["n35", name]}}}))
    assert words in message


def test_an_attribute_that_reads_itself_is_refused():
    read = {"$get_attribute": ["box", "a"]}
    files = built(
        {"box": {"type": "Box", "attributes": {"a": read}}},
        top=TYPES,
        outputs={"o": {"value": read}},
    )
    assert refusals(files) == {"This reads itself, or grows to more than 30 levels."}


def test_results_that_each_fit_cannot_add_up_without_end():
    long = {"type": "Box", "properties": {"p": "x" * 400_000}}
    again = {"type": "Box", "properties": {"p": {"$get_property": ["long", "p"]}}}
    assert refusals(built({"long": long} | {f"n{n}": again for n in range(200)}, top=TYPES)) == {
        budget.SPENT
    }
    copies = VM | {"count": 1000, "interfaces": creating(text="x" * 400_000)}
    assert refusals(built({"vm": copies})) == {budget.SPENT}


def test_deep_values_that_read_each_other_do_not_exhaust_the_stack():
    nodes = {}
    for n in range(30):
        value = {"$get_property": [f"n{n + 1}", "p"]}
        for _ in range(20):
            value = {"$concat": [value]}
        nodes[f"n{n}"] = {"type": "Box", "properties": {"p": value}}
    found = checked(built(nodes | {"n30": {"type": "Box", "properties": {"p": "x"}}}, top=TYPES))
    assert {own.severity for own in found.diagnostics} == {"warning"}


def test_slow_patterns_share_one_allowance(monkeypatch):
    clock, tried = iter(range(10**6)), []
    monkeypatch.setattr(budget.time, "thread_time", lambda: next(clock) / 10)
    monkeypatch.setattr("designer.engine.tosca.functions.matches", lambda *own: tried.append(own))
    kind = {"properties": {"p": {"type": "string", "constraints": [{"pattern": "slow"}]}}}
    nodes = {f"n{n}": {"type": "N", "properties": {"p": f"v{n}"}} for n in range(50)}
    assert checked(built(nodes, old=True, top={"node_types": {"N": kind}})).errors == []
    assert len(tried) == 3


def test_too_many_instances_are_one_error_whatever_stands_on_them():
    nodes = {"vm": VM | {"occurrences": [15_000, 15_000]}, "a": hosted(), "b": hosted()}
    nodes["c"] = hosted(on="a", occurrences=[2, 2])
    nodes["d"] = hosted({"dependency": "c"}, on="b", occurrences=[2, 2])
    assert refusals(built(nodes, old=True)) == {"A service has at most 20,000 instances."}


def test_too_many_relationships_are_refused_before_they_are_made():
    mesh = [{"dependency": {"node": "a", "count": 500}}]
    world = service(
        built({"a": VM | {"count": 500}, "b": VM | {"count": 500, "requirements": mesh}})
    ).world
    assert [own.message for own in world.errors()] == [
        "A service has at most 200,000 relationships."
    ]
    assert not any(own.out for own in world.all)


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("running.declared.MOST_STEPS", "A plan has at most 10 steps."),
        ("heat.compiler._MOST_STEPS", "At most 10 steps are compiled, and this has 24."),
    ],
)
def test_steps_are_limited(monkeypatch, limit, words):
    monkeypatch.setattr(f"designer.engine.tosca.{limit}", 10)
    assert refusals(built({"vm": VM | {"count": 12}})) == {words}


def test_filters_cannot_try_every_pair(monkeypatch):
    monkeypatch.setattr("designer.engine.tosca.matching._MOST_MISSES", 10)
    nowhere = hosted(on={"node": "Compute", "node_filter": {"$equal": [1, 2]}})
    nodes = {f"vm{n}": VM for n in range(4)} | {f"n{n}": nowhere for n in range(9)}
    assert refusals(built(nodes)) == {"Filters have turned down 10 nodes. Name the targets."}


def test_many_waits_through_a_node_with_no_script_keep_their_order():
    ending = {"Standard": {"operations": {"delete": "s.sh"}}}
    nodes = {"vm": VM, "base": hosted(interfaces=ending)}
    nodes["middle"] = {"type": "Root", "requirements": [{"dependency": "base"}]}
    nodes |= {f"n{n}": hosted({"dependency": "middle"}, interfaces=ending) for n in range(25)}
    resources = yaml.safe_load(exporting.as_hot(built(nodes), "main.yaml", [], {}, None)[0])[
        "resources"
    ]
    assert all("middle_delete_wait" in resources[f"n{n}_delete"]["depends_on"] for n in range(25))
    assert resources["middle_delete_wait"]["depends_on"] == ["base_delete"]


@pytest.mark.parametrize(("ancestors", "errors"), [(60, 0), (61, 1)])
def test_a_type_may_have_sixty_ancestors(ancestors, errors):
    derived = "".join(f"  T{n + 1}: {{derived_from: T{n}}}\n" for n in range(ancestors))
    assert len(checked("node_types:\n  T0: {description: first}\n" + derived).errors) == errors


def test_sets_of_variables_are_limited():
    sets = "variable_sets:\n" + "".join(f"  s{n}: {{}}\n" for n in range(21))
    (error,) = checked(design(NEW, {"settings.yaml": sets})).errors
    assert (error.line, "at most 20 sets" in error.message) == (22, True)


def test_a_file_that_imports_itself_under_a_prefix_is_no_endless_search():
    head = OLD + "imports: [{file: main.yaml, namespace_prefix: a}]\n"
    (error,) = checked(head + f"node_types: {{N: {{derived_from: {'a.' * 900}b}}}}").errors
    assert error.rule == "tosca-unknown-name"


def test_checks_with_variables_leave_nothing_behind():
    files = built({"vm": {"type": "$KIND"}}) | as_files(
        {"settings.yaml": "keyword_variables: {KIND: Compute}"}
    )
    memo, sizes = documents.parse(files["main.yaml"].text).root.part.memo, set()
    for _ in range(3):
        assert checked(files).errors == []
        sizes.add(len(memo))
    assert len(sizes) == 1


def many_types(size):
    kinds = {f"T{n}": {"derived_from": "SoftwareComponent"} for n in range(size)}
    nodes = {f"n{n}": {"type": f"T{n}"} for n in range(size)} | {"vm": VM | {"count": 1}}
    files = built(nodes, top={"node_types": kinds})
    return lambda: len(checked(files).diagnostics)


def chain_of_imports(size):
    texts = {
        f"t{n}.yaml": f"{OLD}imports: [t{min(n + 1, size - 1)}.yaml]\n"
        f"node_types: {{T{n}: {{derived_from: Compute}}}}"
        for n in range(size)
    }
    files = built({"vm": VM}, old=True, top={"imports": ["t0.yaml"]}) | as_files(texts)
    return lambda: len(
        checked(files).module.names("node_type").keys() & {f"T{n}" for n in range(size)}
    )


def one_to_many(size):
    way = {"type": "DependsOn", "interfaces": {"Configure": {"operations": {"add_target": "s.sh"}}}}
    needs = [{"dependency": {"node": "worker", "count": size, "relationship": way}}]
    files = built({"worker": VM | {"count": size}, "vm": VM | {"requirements": needs}})
    return lambda: sum(
        "add_target" in own.id for own in plans.plan(files, "main.yaml", [], {}).steps
    )


def deleting_a_host(size):
    files = built({"vm": VM} | {f"n{n}": hosted() for n in range(size)})

    def work():
        after = edited(files, {"op": "delete", "names": ["vm"]}, confirmed=True)["main.yaml"]
        return list(meaning(after)["service_template"]["node_templates"].values()).count(
            {"type": "SoftwareComponent"}
        )

    return work


def pasting_all(size):
    files = built({"vm": VM} | {f"n{n}": hosted() for n in range(size)})
    paste = {"op": "paste", "text": files["main.yaml"].text}
    return lambda: edited(files, paste)["main.yaml"].text.count("host: vm_2")


def calls_of(work):
    """Unlike time, they do not depend on the machine's load."""
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        return work(), calls
    finally:
        sys.setprofile(None)


@pytest.mark.parametrize(
    "shape", [many_types, chain_of_imports, one_to_many, deleting_a_host, pasting_all]
)
def test_work_grows_with_the_input(shape):
    shape(2)()
    (few, small), (many, large) = calls_of(shape(15)), calls_of(shape(90))
    assert (few, many) == (15, 90)
    assert large < 7 * small
