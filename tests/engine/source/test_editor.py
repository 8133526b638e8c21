import copy
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designer.engine.source.editor import NeedsConfirmationError, Workspace
from designer.engine.source.files import File
from designer.engine.source.tree import child
from tests.support import spellings
from tests.support.designs import meaning
from tests.support.spellings import at


def editing(data, confirmed=False):
    file = File(data if isinstance(data, bytes) else data.encode())
    return file, Workspace({"f": file}, confirmed=confirmed).edit("f")


def check_edit(before, editor, expected, span):
    after = editor.workspace.get("f")
    assert repr(meaning(after)) == repr(expected)
    assert spellings.undone(before, after, editor.workspace.splices).data == before.data
    outside = before.text[: span[0]] + before.text[span[1] :]
    assert set(re.findall(r"# c\d+\.", outside)) <= set(re.findall(r"# c\d+\.", after.text))
    assert after.encoding == before.encoding
    if "\r\n" in before.raw:
        assert "\n" not in after.raw.replace("\r\n", "")
    if before.text.startswith('{\n  "'):
        assert json.loads(after.text) == expected


@given(spellings.documents, spellings.values, st.data())
def test_setting_changes_that_value_and_no_byte_elsewhere(document, value, data):
    before, editor = editing(data.draw(spellings.written(document)))
    path = data.draw(st.sampled_from(spellings.paths(document)))
    expected = copy.deepcopy(document)
    old, at(expected, path[:-1])[path[-1]] = at(expected, path), value
    start, end = editor.document.span(child(editor.document.root, *path))
    editor.set(path, value)
    if isinstance(old, dict) and isinstance(value, dict):  # its keys may keep their old order
        reread = at(meaning(editor.workspace.get("f")), path)
        assert reread == value
        at(expected, path[:-1])[path[-1]] = reread
    check_edit(before, editor, expected, (start, before.text.find("\n", end)))
    text, head = editor.document.text, before.text[:start].rstrip()
    assert text.startswith(head[: head.rfind("\n") + 1])
    assert text.endswith(before.text[end:].partition("\n")[2])


@given(spellings.documents, spellings.values, st.data())
def test_adding_only_inserts(document, value, data):
    before, editor = editing(data.draw(spellings.written(document)))
    places = [
        own for own in spellings.paths(document) if isinstance(at(document, own), dict | list)
    ]
    path = data.draw(st.sampled_from([(), *places]))
    expected = copy.deepcopy(document)
    parent = at(expected, path)
    had_some = bool(parent)
    if isinstance(parent, dict):
        parent["new"] = value
        editor.set([*path, "new"], value)
    else:
        parent.append(value)
        editor.append(path, value)
    check_edit(before, editor, expected, (0, 0))
    assert not had_some or all(own.start == own.end for own in editor.workspace.splices)


@given(spellings.documents, st.data())
def test_removing_takes_out_only_that_entry(document, data):
    document = document | {"last": 1, "other": 2}
    before, editor = editing(data.draw(spellings.written(document)))
    path = data.draw(st.sampled_from(spellings.paths(document)))
    expected = copy.deepcopy(document)
    del at(expected, path[:-1])[path[-1]]
    start, end = editor.document.span(child(editor.document.root, *path))
    start = before.text.rfind("\n", 0, before.text.rfind("\n", 0, start) - 1) + 1
    editor.remove(path[:-1], [path[-1]])
    check_edit(before, editor, expected, (start, before.text.find("\n", end)))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a:\n    b:\n    - 1\n", "a:\n    b:\n    - 1\n    c:\n    -   d: 1\n"),
        ("a:\n  b:\n    - 1\n", "a:\n  b:\n    - 1\n  c:\n    - d: 1\n"),
        ("a: { b: 1 }\n", "a: { b: 1, c: [{ d: 1 }] }\n"),
        ('{"a": {"b": 1}}', '{"a": {"b": 1, "c": [{"d": 1}]}}'),
    ],
)
def test_new_text_follows_the_files_style(before, after):
    _, editor = editing(before)
    editor.set(["a", "c"], [{"d": 1}])
    assert editor.document.text == after.replace("-   ", "- ")


ANCHORED = "base: &b\n  size: 1\n  zone: a\none: *b\ntwo:\n  <<: *b\n  name: x\n"


def test_changing_an_anchor_says_who_else_changes():
    with pytest.raises(NeedsConfirmationError, match=r"&b.*lines 4, 6"):
        editing(ANCHORED)[1].set(["base", "size"], 2)
    _, editor = editing(ANCHORED, confirmed=True)
    editor.set(["base", "size"], 2)
    assert editor.document.text == ANCHORED.replace("1", "2")


@pytest.mark.parametrize("user", ["one", "two"])
def test_editing_through_an_alias_leaves_the_other_users_alone(user):
    before, editor = editing(ANCHORED)
    editor.set([user, "size"], 2)
    editor.remove([user], ["zone"])
    expected = meaning(before)
    expected[user]["size"] = 2
    del expected[user]["zone"]
    assert meaning(editor.workspace.get("f")) == expected


def test_removing_an_anchor_gives_its_users_a_copy():
    before, editor = editing(ANCHORED, confirmed=True)
    editor.remove([], ["base"])
    assert meaning(editor.workspace.get("f")) | {"base": meaning(before)["base"]} == meaning(before)
