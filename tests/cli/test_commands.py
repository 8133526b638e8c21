import json
import subprocess
import sys

import pytest

from designer.cli.main import main
from designer.engine.source.archive import pack
from tests.support.designs import hot

BROKEN = hot("resources:\n  a: {type: OS::Heat::RandomString, depends_on: b}\n")
SOUND = BROKEN + "  b: {type: OS::Heat::None}\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    (tmp_path / "broken.yaml").write_text(BROKEN)
    (tmp_path / "sound.yaml").write_text(SOUND)

    def command(*words):
        code = main(list(words))
        printed = capsys.readouterr()
        return code, printed.out + printed.err

    return command


def test_the_terminal_gets_an_excerpt(run):
    code, printed = run("validate", "broken.yaml")
    assert code == 1
    assert printed.splitlines()[1:3] == [
        "     3 |   a: {type: OS::Heat::RandomString, depends_on: b}",
        "       |                                                 ^",
    ]


def test_json_has_an_entry_for_each_template_in_a_folder(run):
    rows = json.loads(run("validate", ".", "--format", "json")[1])
    assert {own["path"]: len(own["diagnostics"]) for own in rows} == {
        "broken.yaml": 1,
        "sound.yaml": 0,
    }


def test_sarif_and_annotations_give_the_place(run):
    (result,) = json.loads(run("validate", ".", "--format", "sarif")[1])["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 3
    annotation = run("validate", ".", "--format", "github")[1]
    assert annotation.startswith("::error file=broken.yaml,line=3,")


def test_a_name_cannot_forge_output(run, tmp_path):
    (tmp_path / "broken.yaml").write_text(BROKEN.replace(": b}", ': "\\e[2J\\n::error x"}'))
    for style in ("text", "github"):
        printed = run("validate", "broken.yaml", "--format", style)[1]
        assert "\x1b" not in printed
        assert "\n::error x" not in printed


def test_a_project_can_silence_a_rule(run, tmp_path):
    (tmp_path / "hotplate.yaml").write_text("ignore: [unknown-resource]\n")
    assert run("validate", "broken.yaml")[0] == 0


def test_the_hook_checks_the_templates_that_use_a_changed_file(run, tmp_path):
    (tmp_path / "top.yaml").write_text(
        hot("resources:\n  a: {type: sound.yaml, properties: {x: 1}}")
    )
    rows = json.loads(run("validate", "--affected", "--format", "json", "sound.yaml")[1])
    assert [(own["path"], own["diagnostics"][0]["rule"]) for own in rows] == [
        ("top.yaml", "unknown-property")
    ]


def test_a_zip_is_checked_in_place(run, tmp_path):
    (tmp_path / "a.zip").write_bytes(pack({"x/main.yaml": BROKEN.encode()}))
    assert run("validate", "a.zip")[1].startswith("a.zip/main.yaml:3:")


def test_misuse_is_status_2(run):
    assert run("validate", "absent.yaml") == (2, "hotplate: absent.yaml does not exist.\n")
    assert run("edit", "sound.yaml", "rename", "a", "b")[0] == 2


def test_graph_and_rename(run, tmp_path):
    assert run("edit", "sound.yaml", "rename", "b", "c") == (0, "")
    assert (tmp_path / "sound.yaml").read_text() == SOUND.replace(" b", " c")
    (edge,) = json.loads(run("graph", "sound.yaml", "--format", "json")[1])["edges"]
    assert (edge["source"], edge["target"], edge["kind"]) == ("a", "c", "depends_on")


def test_validating_imports_nothing_heavy(run):
    command = [sys.executable, "-X", "importtime", "-m", "designer", "validate", "sound.yaml"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert [name for name in ("django", "networkx", "openstack") if name in imported] == []


HOSTILE = "\x1b[2J\x9b\u202e\n::error [a](//b) <i> {0} @all #1|"


@pytest.mark.parametrize(
    "words",
    [
        "validate new",
        "validate new --format github",
        "graph new",
        "plan old",
        "plan new",
        "diff old new",
        "diff old new --format markdown",
        "edit new rename absent b",
    ],
)
def test_no_command_prints_control_characters(run, tmp_path, words):
    name = json.dumps(HOSTILE.replace("/", ""))
    for side, kind in (("old", "OS::Heat::None"), ("new", json.dumps(HOSTILE))):
        (tmp_path / side).mkdir()
        text = hot(f"resources:\n  {name}: {{type: {kind}}}\n")
        (tmp_path / side / "\x1b[2J\n::error.yaml").write_text(text)
    printed = run(*words.split())[1]
    assert "\ufffd[2J" in printed.replace("\\", "")
    assert all(line.isprintable() for line in printed.split("\n"))
    assert "\n::error [" not in printed


def test_a_name_makes_no_markup(run, tmp_path):
    (tmp_path / "broken.yaml").write_text(BROKEN.replace(": b}", f": {json.dumps(HOSTILE)}}}"))
    (result,) = json.loads(run("validate", ".", "--format", "sarif")[1])["runs"][0]["results"]
    assert result["message"]["text"].endswith(r"::error \[a\](//b) <i> {{0}} @all #1|.")
    markdown = run("diff", "sound.yaml", "broken.yaml", "--format", "markdown")[1]
    assert r"\[a\](//b) \<i\> {0} @&#8203;all \#&#8203;1\|" in markdown
