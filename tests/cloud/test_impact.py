"""Each predicted impact beside what Heat then does. Run with `pytest -m long`."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from designer.engine.hot import submission
from designer.engine.hot.check import check
from designer.engine.hot.compare.designs import compare
from tests.support import updates
from tests.support.server import until

pytestmark = pytest.mark.long


class Stack:
    def __init__(self, heat, files):
        self.heat, name = heat, f"impact-{uuid.uuid4().hex[:8]}"
        reply = heat.post("/stacks", json=self.body(files) | {"stack_name": name})
        assert reply.ok, reply.text
        self.path = f"/stacks/{name}/{reply.json()['stack']['id']}"

    def body(self, files):
        return submission.request_body(files, "main.yaml", ["env.yaml"])

    def wait(self, action):
        def ended():
            stack = self.heat.get(self.path).json()["stack"]
            state = stack["stack_status"]
            return state.startswith(action) and "PROGRESS" not in state and stack

        stack = until(ended, 400, pause=2)
        return stack["stack_status_reason"] if "FAILED" in stack["stack_status"] else ""

    def resources(self):
        rows = self.heat.get(f"{self.path}/resources?nested_depth=1").json()["resources"]
        found = {}
        for own in sorted(rows, key=lambda own: own["creation_time"], reverse=True):
            parent, name = own.get("parent_resource"), own["resource_name"]
            # The members of a group are all predicted under the first one's name.
            name = "0" if parent in ("group", "pool") else name
            found.setdefault(f"{parent}/{name}" if parent else name, []).append(own)
        return found


def observe(heat, pairs):
    stack = Stack(heat, updates.files())
    try:
        assert stack.wait("CREATE") == ""
        before = stack.resources()
        assert heat.put(stack.path, json=stack.body(updates.files(*pairs))).ok
        if failure := stack.wait("UPDATE"):
            return {failure: "failed"}
        after = stack.resources()
    finally:
        heat.delete(stack.path)
        stack.wait("DELETE")
    seen = dict.fromkeys(before.keys() - after.keys(), "delete")
    for name, rows in after.items():
        old = {(own["physical_resource_id"], own["creation_time"]) for own in before.get(name, ())}
        if not old:
            seen[name] = "create"
        elif old.isdisjoint((own["physical_resource_id"], own["creation_time"]) for own in rows):
            seen[name] = "replace"
        else:
            seen[name] = "update" if rows[-1]["resource_status"] == "UPDATE_COMPLETE" else "none"
    return seen


def predict(pairs):
    sides = [
        check(own, "main.yaml", ["env.yaml"]) for own in (updates.files(), updates.files(*pairs))
    ]
    found = {}
    for own in compare(*sides).changes:
        renamed = own.change == "renamed"
        found |= {own.old_node: "delete", own.node: "create"} if renamed else {own.node: own.impact}
    return found


def test_predictions_agree_with_heat(lab):
    lab.image("second-image")
    cases = {name: pairs for name, (pairs, _) in updates.UPDATES.items()}
    with ThreadPoolExecutor(4) as pool:
        runs = {
            name: pool.submit(observe, lab.cloud.orchestration, own) for name, own in cases.items()
        }
    missed, wrong = [], {}
    for name, run in runs.items():
        predicted = predict(cases[name])
        for node, seen in run.result().items():
            said = predicted.get(node, "none")
            if predicted.get(node.partition("/")[0]) == "replace" and "/" in node:
                continue
            # Heat passes through every nested stack on each update, changed or not.
            passed = node in ("inner", "group", "pool") and (said, seen) == ("none", "update")
            if said != seen and not passed:
                wrong.setdefault(name, []).append((node, said, seen))
            if seen in ("replace", "delete") and said in ("none", "update"):
                missed.append((name, node))
    print(f"{len(cases) - len(wrong)} of {len(cases)} agree", wrong)
    assert missed == []
    assert len(wrong) <= len(cases) / 10
