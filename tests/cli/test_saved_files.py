"""Files as people save them, through the command line and through upload."""

import codecs
import io
import json
import os
import subprocess
import sys
import unicodedata
import zipfile
from pathlib import Path

import pytest
import yaml

from designer.cli.main import main
from designer.engine.source import archive
from tests.support.clients import Client
from tests.support.designs import HEAD, Loader

TEMPLATE = f"""\
{HEAD}description: Café
parameters:
  size:
    type: number
    default: 0
resources:
  disk:
    type: OS::Cinder::Volume
    properties:
      size: {{get_param: size}}
  other:
    type: My::Thing
    depends_on: disk
"""
ENVIRONMENT = "# Café\nparameters:\n  size: 3\nresource_registry:\n  My::Thing: OS::Heat::None\n"
CLEAN = {"main.yaml": TEMPLATE.encode(), "site.yaml": ENVIRONMENT.encode()}


def as_json(text, **style):
    return json.dumps(yaml.load(text, Loader), **style).encode()


SAVED = {
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "JSON on one line": as_json,
    "JSON with tabs": lambda text: as_json(text, indent="\t"),
    "anchors": lambda text: text.replace("parameters:", "parameters: &p").encode(),
    "indented": lambda text: "".join(f"      {own}\n" for own in text.splitlines()).encode(),
}
UNREADABLE = {
    "Save it as UTF-8": lambda text: text.encode("latin-1"),
    "this line has a tab": lambda text: text.replace("\n  ", "\n\t").encode(),
    "Markdown fence": lambda text: f"```yaml\n{text}```\n".encode(),
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)

    def command(*words):
        return main(list(words)), "".join(capsys.readouterr())

    return command


@pytest.fixture
def upload(project):
    client = Client(project, "editor")

    def outcome(files):
        reply = client.upload(files)
        if reply.status_code != 201:
            return reply.json()["detail"]
        return client.draft(reply.json())["picture"]

    return outcome


def write(folder, files):
    for name, data in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(data)


def messages(draft):
    return (
        draft
        if isinstance(draft, str)
        else " ".join(own["message"] for own in draft["diagnostics"])
    )


@pytest.mark.parametrize("way", SAVED)
def test_every_command_gives_what_a_clean_file_gives(run, upload, way):
    files = {"MAIN.YAML": SAVED[way](TEMPLATE), "SITE.YML": SAVED[way](ENVIRONMENT)}
    write("clean", CLEAN)
    write("saved", files)
    assert run("validate", "saved") == (0, "0 errors, 0 warnings in 1 template.\n")
    for command in ("graph", "plan"):
        assert run(command, "saved") == run(command, "clean")
    assert run("diff", "clean", "saved") == (0, "No change.\n")
    for old, new in (("size", "gb"), ("gb", "size")):
        assert run("edit", "saved", "rename", old, new, "--kind", "parameter") == (0, "")
        assert run("validate", "saved")[0] == 0
    assert {name: Path("saved", name).read_bytes() for name in files} == files
    draft = upload(files)
    assert (draft["root"], draft["environments"], messages(draft)) == (
        "MAIN.YAML",
        ["SITE.YML"],
        "",
    )


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("cause", UNREADABLE)
def test_what_cannot_be_read_is_told_with_its_cause(run, upload, name, cause):
    files = CLEAN | {name: UNREADABLE[cause](CLEAN[name].decode())}
    write(".", files | {"z.yaml": HEAD.encode()})
    status, printed = run("validate", ".")
    assert status == 1
    assert any(own.startswith(name) and cause in own for own in printed.splitlines())
    assert cause in messages(upload(files))


def test_a_template_that_notepad_named_is_imported(upload):
    assert upload({"main.yaml.txt": HEAD, "notes.txt": "a"})["root"] == "main.yaml.txt"


def reading(*names):
    calls = ", ".join(f"{{get_file: '{own}'}}" for own in names)
    return f"{HEAD}outputs:\n  a: {{value: [{calls}]}}\n".encode()


class Unflagged(zipfile.ZipInfo):
    """A name in bytes, with no flag that says which encoding they are in."""

    def __init__(self, name):
        super().__init__(name.decode("cp437"))

    def _encodeFilenameFlags(self):  # noqa: N802
        return self.filename.encode("cp437"), self.flag_bits


ZIPS = {
    "Windows": lambda name: Unflagged(f"Stack/{name}".replace("/", "\\").encode("cp437")),
    "macOS": lambda name: Unflagged(unicodedata.normalize("NFD", f"Stack/{name}").encode()),
    "flagged": lambda name: f"a/b/{name}",
}


@pytest.mark.parametrize("maker", ZIPS)
def test_a_zip_from_any_system_is_the_same_design(run, upload, maker):
    files = {"main.yaml": reading("réseau/é\xa01.sh"), "réseau/é\xa01.sh": b"true\n"}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as own:
        own.writestr("__MACOSX/Stack/._main.yaml", b"\0\5")
        for name, data in (files | {".DS_Store": b"\0", "Icon\r": b"", "réseau/": b""}).items():
            own.writestr(ZIPS[maker](name), data)
    write(".", {"STACK.ZIP": buffer.getvalue()})
    assert run("validate", "STACK.ZIP") == (0, "0 errors, 0 warnings in 1 template.\n")
    draft = upload({"STACK.ZIP": buffer.getvalue()})
    assert ([own["path"] for own in draft["files"]], messages(draft)) == (list(files), "")


def test_decomposed_names_on_a_disk_are_found(run):
    inner = HEAD + "resources:\n  a: {type: OS::Heat::None}\n"
    write(".", {"re\u0301seau/e\u0301.yaml": inner.encode()})
    write(".", {"main.yaml": f"{HEAD}resources:\n  a: {{type: réseau/é.yaml}}\n".encode()})
    assert run("validate", ".") == (0, "0 errors, 0 warnings in 1 template.\n")
    assert run("edit", ".", "rename", "a", "b", "--file", "réseau/é.yaml") == (0, "")
    assert Path("re\u0301seau/e\u0301.yaml").read_text() == inner.replace(" a:", " b:")


def test_a_path_that_only_windows_finds_gets_its_spelling(run):
    write(".", {"main.yaml": reading("Scripts\\Run.sh"), "scripts/run.sh": b"true\n"})
    assert "is missing. Write scripts/run.sh." in run("validate", "main.yaml")[1]


def test_a_locale_that_cannot_spell_a_name_still_prints_it(tmp_path):
    write(tmp_path, {"main.yaml": reading("é")})
    command = [sys.executable, "-m", "designer", "validate", tmp_path]
    settings = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, capture_output=True, env=settings, check=False)
    assert b"The file \\xe9 is missing" in done.stdout


def test_a_design_in_a_zip_or_on_the_server_reads_nothing_outside(run, upload, tmp_path):
    write(".", {"beside.yaml": HEAD.encode()})
    paths = [
        "../beside.yaml",
        f"{tmp_path}/beside.yaml",
        f"file://{tmp_path}/beside.yaml",
        "%2e%2e/beside.yaml",
    ]
    files = {"main.yaml": reading(*paths) + b"resources:\n  r: {type: ../beside.yaml}\n"}
    write(".", {"a.zip": archive.pack(files)})
    assert run("validate", "a.zip")[1].count("is missing") == 5
    assert messages(upload(files)).count("is missing") == 5


def test_an_environment_beside_a_zip_brings_its_own_templates(run):
    write(
        ".", {"a.zip": archive.pack({"main.yaml": CLEAN["main.yaml"]}), "thing.yaml": HEAD.encode()}
    )
    write(".", {"site.yaml": ENVIRONMENT.replace("OS::Heat::None", "thing.yaml").encode()})
    assert run("validate", "a.zip", "-e", "site.yaml")[0] == 0


def test_export_does_not_follow_a_link_out_of_the_folder(run):
    service = b"tosca_definitions_version: tosca_simple_yaml_1_3\n"
    write(".", {"private.yaml": service, "d/main.yaml": service + b"imports: [types.yaml]\n"})
    Path("d/types.yaml").symlink_to("../private.yaml")
    status, printed = run("export", "d/main.yaml", "out.csar")
    assert (status, "leads outside" in printed, Path("out.csar").exists()) == (2, True, False)
