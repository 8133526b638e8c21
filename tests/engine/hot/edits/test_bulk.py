"""An operation on many entries reads the file a few times, not once for each."""

import json

import pytest

from designer.engine.merging import Merge, Tree
from designer.engine.source.files import File
from tests.support.designs import HEAD, as_files, edited, meaning

USER = (
    "    type: OS::Heat::None\n    depends_on: hub\n    properties:\n      a: {get_resource: hub}\n"
)
TEXT = HEAD + "resources:\n  hub:\n    type: OS::Heat::None\n"
TEXT += "".join(f"  r{n}:\n{USER}      b: 1\n" for n in range(40))
TEXTS = {"yaml": TEXT, "json": json.dumps(meaning(File(TEXT.encode())), indent=2)}


@pytest.fixture
def rewrites(monkeypatch):
    made, apply = [], File.apply
    monkeypatch.setattr(File, "apply", lambda *given: made.append(1) or apply(*given))
    return made


@pytest.mark.parametrize("style", TEXTS)
def test_deleting_what_many_use(style, rewrites):
    files = as_files({"main.yaml": TEXTS[style]})
    after = edited(files, {"op": "delete", "names": ["hub"]}, confirmed=True)["main.yaml"]
    left = {"type": "OS::Heat::None", "properties": {"b": 1}}
    assert meaning(after)["resources"] == {f"r{n}": left for n in range(40)}
    assert len(rewrites) < 10


@pytest.mark.parametrize("style", TEXTS)
def test_pasting_many_keeps_their_order(style, rewrites):
    files = as_files({"main.yaml": TEXTS[style]})
    after = meaning(edited(files, {"op": "paste", "text": TEXT})["main.yaml"])["resources"]
    assert list(after)[41:] == ["hub_2", *(f"r{n}_2" for n in range(40))]
    assert after["r7_2"]["properties"] == {"a": {"get_resource": "hub_2"}, "b": 1}
    assert len(rewrites) < 10


@pytest.mark.parametrize("style", TEXTS)
def test_merging_many_renames_with_many_edits(style, rewrites):
    base = TEXTS[style]
    mine = base.replace('"r1', '"s1').replace(" r1", " s1")
    theirs, wanted = (own.replace(": 1\n", ": 2\n") for own in (base, mine))
    sides = (Tree(as_files({"main.yaml": own}), "main.yaml", []) for own in (base, mine, theirs))
    merged = Merge(*sides, {})
    assert (merged.conflicts, merged.tree.files["main.yaml"].text) == ([], wanted)
    assert len(rewrites) < 10
