"""Whatever is done to a design, each reader and operation answers or refuses with a message."""

import json
import random
import re
from contextlib import suppress

import pytest

from designer.engine import dialects, discovery, plans, secrets
from designer.engine.hot import catalogue
from designer.engine.hot.functions.table import FUNCTIONS
from designer.engine.merging import Merge, Tree
from designer.engine.source import archive, documents
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Map, Seq, path_at, walk
from tests.support.cases import CASES
from tests.support.designs import EXAMPLES, context, edited, environments, example

VALUES = ["", "~", "[]", "{}", "[[]]", "[{}]", "{a: b}", "[a, 1]", "true", "-1", "1.5", ".nan"]
VALUES += [".inf", "9" * 400, "''", "'%index%'", '"\\0"', "x.yaml", "&z [1]", "*z", "{<<: {a: 1}}"]
VALUES += ["{1: 2}", "|\n", "!!str 1", "é²"]
BYTES = [
    b"\t",
    b"\r",
    b"\0",
    b"\xff",
    b"\xc2\x85",
    b"\xe2\x80\xa8",
    b": ",
    b"- ",
    b"? ",
    b"#",
    b'"',
]


def some_value(chance, words):
    value = chance.choice(chance.choice([VALUES, words]))
    if chance.random() < 0.4:
        listed = ", ".join(some_value(chance, words) for _ in range(chance.randrange(4)))
        return f"{{{chance.choice(list(FUNCTIONS))}: {chance.choice([value, f'[{listed}]'])}}}"
    return value


def damaged(file, chance):
    """Mostly still YAML, so that the damage reaches the rules."""
    with suppress(InputError):
        document = documents.parse(file.text)
        nodes, text = list(walk(document.root))[1:], document.text
        if nodes and chance.random() < 0.85:
            nodes += [pair.key for own in nodes[::3] if isinstance(own, Map) for pair in own.pairs]
            node = chance.choice(nodes)
            start, end = document.span(node)
            new = some_value(chance, re.findall(r"\w[\w:]*\w", text) or ["a"])
            indent = " " * (isinstance(node, Seq) and not node.flow)
            return File((text[:start] + indent + new + text[end:]).encode())
    at = chance.randrange(len(file.data) + 1)
    return File(file.data[:at] + chance.choice(BYTES) + file.data[at + chance.choice([0, 1, 40]) :])


def operations(files, root, chance):
    document = documents.parse(files[root].text)
    names = list(dialects.nodes(files, root)) or ["absent"]
    one, other = chance.choice(names), chance.choice(names)
    some = chance.sample(names, chance.randint(1, len(names)))
    path = path_at(document, chance.randrange(len(document.text))) or ["description"]
    kind = chance.choice(sorted(catalogue.TYPE_NAMES))
    section = chance.choice(["parameter", "output", "condition"])
    return [
        {"op": "set", "path": path, "yaml": some_value(chance, names)},
        {"op": "unset", "path": path},
        {"op": "extract_parameter", "path": path},
        {"op": "add_entry", "kind": section, "name": "zq"},
        {"op": "add_resource", "type": kind},
        {"op": "add_connected", "source": one, "type": kind},
        {"op": "connect", "source": one, "target": other},
        {"op": "disconnect", "source": one, "target": other},
        {"op": "depend", "name": one, "on": other},
        {"op": "rename", "old": one, "new": "zq"},
        {"op": "rename", "old": str(path[:2][-1]), "new": "zq", "kind": section},
        {"op": "delete", "names": some},
        {"op": "delete", "names": [str(path[:2][-1])], "kind": section},
        {"op": "paste", "text": document.text},
        {"op": "extract_template", "names": some, "name": "zq"},
        {"op": "inline_template", "name": one},
        {"op": "scale", "name": one},
        {"op": "keep", "names": some, "way": "apart"},
        {"op": "move_metadata"},
    ]


def trials(original, root, chosen, chance):
    """Each thing that a user can ask of a damaged copy."""
    files = dict(original)
    for _ in range(chance.randint(1, 4)):
        path = chance.choice([root, chance.choice(sorted(files))])
        files[path] = damaged(files[path], chance)
    dialect, offset = dialects.named("hot"), chance.randrange(len(files[root].legible) + 1)

    def check(own=files):
        found = dialects.check(own, root, chosen)
        json.dumps([each.as_json() for each in found.diagnostics], ensure_ascii=False).encode()
        assert all(1 <= each.line <= each.end_line for each in found.diagnostics)
        return found

    def edit():
        after = edited(
            files, chance.choice(operations(files, root, chance)), root=root, confirmed=True
        )
        assert check(after).stack, "an operation left a file that cannot be read"
        Merge(*(Tree(own, root, chosen) for own in (files, after, original)), {})

    def form():
        path = path_at(documents.parse(files[root].text), offset)
        dialect.form(context(files, root), path[: chance.randint(1, 4)], None)

    return files, [
        lambda: dialects.graph(check(), root).all_edges(),
        lambda: discovery.environments_for(files, discovery.roots(files, files), files),
        lambda: dialects.compare(check(original), check()),
        lambda: dialects.compare(check(), check(original)),
        lambda: plans.plan(files, root, chosen, {}),
        lambda: secrets.find(files, root),
        lambda: dialect.inputs(check(), ()),
        lambda: dialect.complete(context(files, root), offset, files),
        lambda: dialect.hint(context(files, root), offset),
        form,
        *[edit] * 4,
    ]


def designs():
    return [*map(example, EXAMPLES), *((own, "main.yaml") for own in CASES.values())]


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_design_is_answered_or_refused(seed):
    chance, answered = random.Random(seed), 0
    for files, root in chance.choices(designs(), k=12):
        for trial in trials(files, root, environments(files), chance)[1]:
            with suppress(InputError):
                trial()
                answered += 1
    assert answered > 50


def test_a_damaged_zip_is_refused_or_gives_a_true_file():
    chance, text = random.Random(0), b"heat_template_version: 2021-04-16\n"
    packed, refused = archive.pack({"a/main.yaml": text, "é.yaml": text}), 0
    for _ in range(1500):
        data = bytearray(packed)
        data[chance.randrange(len(data))] = chance.choice([0, 255, chance.randrange(256)])
        try:
            assert {own.data for own in archive.unpack("z", bytes(data)).values()} <= {text}
        except InputError:
            refused += 1
    assert refused > 300
