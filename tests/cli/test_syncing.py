import json

import pytest

from designer.cli.main import main
from tests.support.designs import hot

TEXT = hot("""
    resources:
      disk:
        type: OS::Cinder::Volume
        properties:
          size: 1
          name: plain
""")


@pytest.fixture
def run(server, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    monkeypatch.setenv("HOTPLATE_URL", server.url)
    monkeypatch.setenv("HOTPLATE_TOKEN", server.call("POST", "tokens", name="t")["secret"])
    design = server.design({"main.yaml": TEXT})

    def command(line):
        code = main(line.split())
        printed = capsys.readouterr()
        return code, printed.out + printed.err

    for folder in "ab":
        assert command(f"pull {folder} --design {design}")[0] == 0
    return command


def change(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_two_folders_exchange_their_edits(run, tmp_path):
    a, b = tmp_path / "a/main.yaml", tmp_path / "b/main.yaml"
    change(a, "name: plain", "name: {get_file: name.txt}")
    for name in ("name.txt", "notes.txt"):
        (tmp_path / "a" / name).write_text("x")
    change(b, "size: 1", "size: 2")
    assert run("push a -m first") == (0, "Saved version 2.\n")
    assert run("push b -m second") == (2, "hotplate: The design has moved on. Pull first.\n")
    assert [run(own)[0] for own in ("pull b", "push b -m second", "pull a")] == [0, 0, 0]
    assert (
        a.read_text()
        == b.read_text()
        == TEXT.replace("plain", "{get_file: name.txt}").replace(": 1", ": 2")
    )
    assert [(tmp_path / "b" / own).exists() for own in ("name.txt", "notes.txt")] == [True, False]


def test_a_conflict_changes_nothing_until_a_side_is_chosen(run, tmp_path):
    change(tmp_path / "a/main.yaml", "size: 1", "size: 2")
    change(tmp_path / "b/main.yaml", "size: 1", "size: 3")
    run("push a -m first")
    code, printed = run("pull b")
    assert (code, "theirs |       size: 2" in printed) == (1, True)
    assert "size: 3" in (tmp_path / "b/main.yaml").read_text()
    assert run("pull b --prefer theirs")[0] == 0
    assert "size: 2" in (tmp_path / "b/main.yaml").read_text()


def test_a_second_push_revises_the_request(run, server, tmp_path):
    change(tmp_path / "a/main.yaml", "size: 1", "size: 2")
    first = run("push a -m first --propose")
    change(tmp_path / "a/main.yaml", "size: 2", "size: 3")
    assert run("push a -m second") == first
    request = server.call("GET", f"requests/{first[1].strip().rpartition('/')[2]}")
    assert len(request["revisions"]) == 2
    server.call("POST", f"requests/{request['id']}/close")
    run("pull a")
    assert run("push a -m third") == (0, "Saved version 2.\n")


def test_a_folder_cannot_send_the_token_elsewhere(run, tmp_path):
    (tmp_path / "a/.hotplate.json").write_text('{"server": "https://other.example", "version": 1}')
    assert "was pulled from https://other.example" in run("pull a")[1]


@pytest.mark.parametrize(("target", "words"), [("../b", "outside"), (".git", "hidden")])
def test_a_link_takes_neither_pull_nor_push_elsewhere(run, tmp_path, target, words):
    (tmp_path / "a/.git").mkdir()
    (tmp_path / "a/sub").symlink_to(target)
    (tmp_path / "a/sub/name.txt").write_text("private")
    change(tmp_path / "a/main.yaml", "name: plain", "name: {get_file: sub/name.txt}")
    for line in ("push a -m first", "pull a"):
        code, printed = run(line)
        assert (code, words in printed) == (2, True)


def test_diff_puts_the_loss_first_in_each_format(run, tmp_path):
    change(tmp_path / "b/main.yaml", "  disk:", "  a|b@c:")
    (found,) = json.loads(run("diff a b --format json")[1])["changes"]
    assert [found[key] for key in ("node", "change", "impact", "disruption")] == [
        *("a|b@c", "renamed", "replace", "data-loss")
    ]
    markdown = run("diff a/main.yaml b/main.yaml --format markdown")[1]
    assert markdown.startswith("**Data is lost.** 1 replaced.")
    assert "| a\\|b@&#8203;c |" in markdown
    assert run("diff a a") == (0, "No change.\n")
