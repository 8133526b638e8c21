"""Past each limit in docs/limits.md there is an answer. One process, with 1 GB, gives them all."""

import io
import json
import subprocess
import sys
import zipfile

import pytest

from designer.engine.hot.check import check
from designer.engine.hot.compare.designs import compare
from designer.engine.model import budget
from designer.engine.source import documents, limits
from tests.support.clients import Client
from tests.support.designs import HEAD, as_files

RUNNER = """
import contextlib, io, json, os, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from designer.cli.main import main
for folder, words in json.load(sys.stdin):
    os.chdir(folder)
    with contextlib.redirect_stdout(said := io.StringIO()), contextlib.redirect_stderr(said):
        status = main(words)
    print(json.dumps([status, said.getvalue()[:3000]]), flush=True)
"""


def times(count, text, glue=", "):
    return glue.join(text.replace("#", str(n)) for n in range(count))


def resources(count, body):
    return HEAD + "resources:\n" + times(count, f"  r#: {body}\n", "")


def value(text):
    return f"{{type: OS::Heat::Value, properties: {{value: {text}}}}}"


def reading_large(count, text):
    return resources(count, value(text)) + (
        f"parameters:\n  s: {{type: string, default: '{'a,' * 200_000}'}}\n"
        f"  m: {{type: json, default: {{{times(5000, 'k#: v')}}}}}\n"
    )


def patterns(count, pattern):
    body = f"{{type: string, default: {'a' * 60}!, constraints: [allowed_pattern: '{pattern}']}}"
    return HEAD + "parameters:\n" + times(count, f"  p#: {body}\n", "")


def aliases(levels):
    rows = [f"&a{n + 1} [{times(8, f'*a{n}')}]" for n in range(levels)]
    return resources(1, value(f"[&a0 [{times(8, 'x')}], {', '.join(rows)}]"))


def nested(levels, count, passed):
    parameter = "parameters: {p: {type: string, default: a}}\n"
    names = ["main.yaml", *(f"t{n}.yaml" for n in range(levels))]
    return {
        name: resources(count, f"{{type: t{n}.yaml, properties: {{p: {passed}}}}}") + parameter
        for n, name in enumerate(names[:-1])
    } | {names[-1]: HEAD + parameter}


def wrapped(levels, text, inner):
    return text.replace("@", wrapped(levels - 1, text, inner)) if levels else inner


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as own:
        for name, data in members.items():
            own.writestr(name, data)
    return {"main.zip": buffer.getvalue()}


GROUP = f"{{type: OS::Heat::ResourceGroup, properties: {{count: {10**990}, resource_def: @}}}}"
CHAIN = f"{{resources: [{times(40, 'OS::Heat::ResourceChain')}], resource_properties: @}}"
LOOPS = f"for_each: {{a: [{times(99, 'x#')}], b: [{times(99, 'y#')}]}}"
QUERY = "range(150).select(range(150).sum() + #).sum()"
GROWING = "{list_join: ['-', [{get_param: p}, x#]]}"
PORT = "{type: OS::Neutron::Port, properties: {network: n}}"
SUBNETS = times(1001, "  s#: {type: OS::Neutron::Subnet, properties: {network: n}}\n", "")
CLEAN, VALUES = "0 errors, 0 warnings", "Some large values are skipped"
CASES = {
    "file size": (lambda: HEAD + "#" * limits.FILE_BYTES, 2, "larger than 8 MiB"),
    "design size": (lambda: zipped({str(n): "0" * 7 * limits.MIB for n in range(5)}), 2, "32 MiB"),
    "files": (lambda: zipped(dict.fromkeys(map(str, range(2001)), "")), 2, "2,000 files"),
    "zip entries": (lambda: {"main.zip": b"PK\1\2" * 50_001}, 2, "50,000 entries"),
    "nesting": (lambda: HEAD + "a: " + "[" * 100_000, 1, "100 levels"),
    "values": (lambda: HEAD + "a: [" + "1," * limits.VALUES + "]", 1, "600,000 values"),
    "aliases": (lambda: aliases(12), 1, "600,000 values"),
    "merge keys": (
        lambda: (
            "a0: &a0 {}\n"
            + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60))
        ),
        1,
        "600,000 values",
    ),
    "aliases in many files": (
        lambda: (
            {"main.yaml": resources(200, "{type: t#.yaml}")}
            | {f"t{n}.yaml": aliases(5) for n in range(200)}
        ),
        1,
        "600,000 values in the design",
    ),
    "nested depth": (lambda: nested(50, 1, "a"), 0, "nested 6 deep"),
    "nested fan-out": (lambda: nested(5, 40, GROWING), 0, "nested templates are skipped"),
    "chains": (
        lambda: resources(
            1, f"{{type: OS::Heat::ResourceChain, properties: {wrapped(6, CHAIN, '{}')}}}"
        ),
        0,
        "nested templates are skipped",
    ),
    "group counts": (lambda: resources(1, wrapped(5, GROUP, value(1))), 0, "Heat allows 1,000"),
    "registry loop": (
        lambda: {
            "main.yaml": resources(1, "{type: A::B}"),
            "env.yaml": "resource_registry: {A::*: A::A::*}",
        },
        0,
        "is not built in",
    ),
    "repeat": (
        lambda: resources(1, value(f"{{repeat: {{{LOOPS}, template: [a, b, c]}}}}")),
        0,
        CLEAN,
    ),
    "many repeats": (
        lambda: resources(50, value(f"{{repeat: {{{LOOPS}, template: a}}}}")),
        0,
        VALUES,
    ),
    "str_replace": (
        lambda: reading_large(300, "{str_replace: {template: xx#, params: {x: {get_param: s}}}}"),
        0,
        VALUES,
    ),
    "list_join": (lambda: reading_large(300, "{list_join: [x#, [{get_param: s}, a]]}"), 0, VALUES),
    "map_merge": (lambda: reading_large(300, "{map_merge: [{get_param: m}, {a: b}]}"), 0, VALUES),
    "many patterns": (lambda: patterns(300, "(a|aa)+$|#"), 0, "patterns are skipped"),
    "counted pattern": (lambda: patterns(1, "a{99999}" * 500), 0, CLEAN),
    "verbose pattern": (lambda: patterns(1, "(?x)((a{999}) {999}) {999}"), 0, CLEAN),
    "yaql": (
        lambda: resources(200, value(f"{{yaql: {{expression: '{QUERY}'}}}}")),
        0,
        "yaql expressions are skipped",
    ),
    "blanks": (lambda: resources(1, value(f"'{' ' * 200_000}get_x'")), 0, CLEAN),
    "comparison": (lambda: nested(5, 40, "a"), 2, "200,000 nested entries", "diff", "main.yaml"),
    "implicit edges": (lambda: resources(1000, PORT) + SUBNETS, 2, "1,000,000 implicit", "graph"),
}


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    jobs = []
    for make, _, _, *command in CASES.values():
        folder, made = tmp_path_factory.mktemp("limit"), make()
        files = as_files(made if isinstance(made, dict) else {"main.yaml": made})
        for path, file in files.items():
            (folder / path).write_bytes(file.data)
        given = ["-e", "env.yaml"] * ("env.yaml" in files)
        jobs.append([str(folder), [*(command or ["validate"]), next(iter(files)), *given]])
    command = [sys.executable, "-c", RUNNER]
    done = subprocess.run(
        command, input=json.dumps(jobs), capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, (list(CASES)[done.stdout.count("\n")], done.stderr)
    return dict(zip(CASES, map(json.loads, done.stdout.splitlines()), strict=True))


def test_past_each_limit_there_is_an_answer(answers):
    for name, (_, status, words, *_) in CASES.items():
        assert answers[name][0] == status, (name, answers[name])
        assert words in answers[name][1], (name, answers[name])


def test_an_upload_is_refused_for_aliases_in_files_that_nothing_uses(project):
    files = {f"t{n}.yaml": aliases(5) for n in range(3)}
    reply = Client(project, "editor").upload(files)
    assert (reply.status_code, "in the design" in reply.json()["detail"]) == (400, True)


def test_a_changed_default_shows_also_in_uses_past_the_budget(monkeypatch):
    monkeypatch.setitem(budget.ALLOWED, "nested", 0)
    inner = resources(1, "{type: OS::Cinder::Volume, properties: {size: {get_param: gb}}}")
    inner += "parameters: {n: {type: string}, gb: {type: number}}\n"
    texts = {"main.yaml": resources(3, "{type: t.yaml, properties: {n: x#}}"), "t.yaml": inner}
    old, new = (
        check(as_files(texts | {"env": f"parameter_defaults: {{gb: {gb}}}"}), "main.yaml", ["env"])
        for gb in (1, 2)
    )
    assert {"r0/r0", "r1/r0", "r2/r0"} <= {own.node for own in compare(old, new).changes}


def test_a_warm_check_stops_where_a_cold_one_does():
    files = as_files({"main.yaml": reading_large(200, "{list_join: [x#, [{get_param: s}, a]]}")})
    documents.forget()
    known = [
        [
            isinstance(own.properties["value"], str)
            for own in check(files, "main.yaml").stack.resources.values()
        ]
        for _ in range(3)
    ]
    assert known[0] == known[1] == known[2]
    assert (known[0][0], known[0][-1]) == (True, False)
