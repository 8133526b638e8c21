import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from designer.engine.merging import Choice, Merge, Tree
from designer.engine.source import lines
from tests.support.designs import as_files, bundle, edited, hot, meaning

BASE = hot("""
    resources:
      # The first.
      a:
        type: OS::Cinder::Volume
        properties:
          size: 1
          name: one
      b:
        type: OS::Cinder::Volume
        properties: {size: 2, name: two}

      c:
        type: OS::Heat::SoftwareConfig
        properties:
          config: |
            first
            second
            third
""")


def tree(files):
    return Tree(
        as_files({"main.yaml": files}) if isinstance(files, str | bytes) else files, "main.yaml", []
    )


def merge(base, mine, theirs, choices=None):
    return Merge(tree(base), tree(mine), tree(theirs), choices or {})


def text_of(merged):
    assert merged.conflicts == []
    return merged.tree.files["main.yaml"].text


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        (("size: 1", "size: 5"), ("name: one", "name: uno")),
        (("size: 2", "size: 5"), ("name: two", "name: dos")),
        (("size: 2", "size: 5"), ("name: two}", "name: dos}  # Spanish")),
        (("# The first.", "# The very first."), ("size: 1", "size: 5")),
        (("  first", "  one"), ("  third", "  three")),
        (("      size: 1\n", "      size: 1\n      image: i\n"), ("      name: one\n", "")),
        (("  a:", "  z:"), ("size: 1", "size: 5")),
    ],
)
def test_separate_changes_combine_byte_for_byte(mine, theirs):
    sides = BASE.replace(*mine), BASE.replace(*theirs)
    assert text_of(merge(BASE, *sides)) == BASE.replace(*mine).replace(*theirs)
    assert text_of(merge(BASE, *sides[::-1])) == BASE.replace(*mine).replace(*theirs)


def test_both_add_at_the_end_and_to_a_new_section():
    mine, theirs = (
        f"{BASE}  # About {n}.\n  {n}: {{type: OS::Heat::None}}\noutputs:\n  {n}: {{value: 1}}\n"
        for n in "xy"
    )
    text = text_of(merge(BASE, mine, theirs))
    assert yaml.safe_load(text)["outputs"].keys() == {"x", "y"}
    assert all(f"  # About {n}.\n  {n}:" in text for n in "xy")


def test_a_rename_reaches_the_other_sides_new_reference():
    mine = edited(bundle(BASE), {"op": "rename", "old": "a", "new": "data"})
    theirs = BASE + "  d: {type: OS::Heat::None, depends_on: a}\n"
    assert "depends_on: data}" in text_of(merge(BASE, mine, theirs))


def test_line_ends_are_no_change_and_mine_are_kept():
    mine = BASE.replace("size: 1", "size: 5").replace("\n", "\r\n").encode("utf-16")
    merged = merge(BASE, mine, BASE.replace("one", "uno"))
    assert merged.tree.files["main.yaml"].data == mine.decode("utf-16").replace(
        "one", "uno"
    ).encode("utf-16")


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        (("size: 1", "size: 5"), ("size: 1", "size: 6")),
        (("size: 2", "size: 5"), ("size: 2", "size: 6")),
        (("second", "zwei"), ("second", "deux")),
        (("      size: 1\n", ""), ("size: 1", "size: 6")),
        (("  a:", "  x:"), ("  a:", "  y:")),
        (("\n  c:", "  n:\n    type: T\n\n  c:"), ("\n  c:", "  n:\n    type: U\n\n  c:")),
    ],
)
def test_a_conflict_waits_for_a_choice(mine, theirs):
    sides = {"mine": BASE.replace(*mine), "theirs": BASE.replace(*theirs)}
    (conflict,) = merge(BASE, *sides.values()).conflicts
    for side, text in sides.items():
        assert text_of(merge(BASE, *sides.values(), {conflict.id: Choice(side)})) == text


def test_a_deleted_file_conflicts_with_its_edit():
    base, mine = bundle(BASE, {"x.sh": "old\n"}), bundle(BASE, {"x.sh": "new\n"})
    (conflict,) = merge(base, mine, BASE).conflicts
    assert (conflict.file, conflict.mine, conflict.theirs) == ("x.sh", "new\n", "")
    assert "x.sh" not in merge(base, mine, BASE, {conflict.id: Choice("theirs")}).tree.files


def test_an_alias_to_a_deleted_anchor_is_a_conflict():
    base = hot("resources:\n  a: &same {type: T}\n  b: {type: U}\n")
    assert merge(base, base.replace("&same ", ""), base + "  c: *same\n").conflicts


PLACES = [(f"r{n}", key) for n in range(4) for key in ("p", "q", "deep", "gone")]
EDITS = st.dictionaries(st.sampled_from(PLACES), st.sampled_from([None, 7, "x", ["l"]]), max_size=5)
SPELLINGS = {
    "block": lambda data: yaml.safe_dump(data),
    "wide": lambda data: yaml.safe_dump(data, indent=4),
    "mixed": lambda data: yaml.safe_dump(data, default_flow_style=None),
    "json": lambda data: json.dumps(data, indent=2),
}


def with_edits(*edits):
    resources = {
        f"r{n}": {"type": f"T{n}", "properties": {"keep": n, "p": 1, "gone": 2}} for n in range(3)
    }
    for (name, key), value in (pair for own in edits for pair in own.items()):
        properties = resources[name if name in resources else "r0"]["properties"]
        key = key if name in resources else f"new_{key}"
        properties[key] = json.loads(json.dumps(value))
        if value is None:
            del properties[key]
    return {"heat_template_version": "2021-04-16", "resources": resources}


@given(EDITS, EDITS, st.lists(st.sampled_from(list(SPELLINGS)), min_size=2, max_size=2))
def test_merging_loses_neither_sides_values(mine, theirs, spellings):
    first, second = (SPELLINGS[own] for own in spellings)
    mine, theirs = (
        {at: value for at, value in own.items() if with_edits({at: value}) != with_edits()}
        for own in (mine, theirs)
    )
    merged = merge(first(with_edits()), first(with_edits(mine)), second(with_edits(theirs)))
    if any(mine[at] != theirs[at] for at in mine.keys() & theirs.keys()):
        assert merged.conflicts
    else:
        assert merged.conflicts == []
        assert meaning(merged.tree.files["main.yaml"]) == with_edits(mine, theirs)


SPOTS = st.lists(st.integers(1, BASE.count("\n") - 4), max_size=4, unique=True)


@given(SPOTS, SPOTS)
def test_merging_loses_neither_sides_comments(mine, theirs):
    def commented(spots, who):
        rows = lines.split(BASE)
        for n in sorted(spots, reverse=True):
            rows.insert(n, f"{' ' * (n % 3 * 2)}# {who} {n}.\n")
        return "".join(rows)

    merged = merge(BASE, commented(mine, "mine"), commented(theirs, "theirs"))
    kept = merged.tree.files["main.yaml"].text + "".join(own.theirs for own in merged.conflicts)
    assert all(f"# mine {n}." in kept for n in mine)
    assert all(f"# theirs {n}." in kept for n in theirs)
    assert meaning(merged.tree.files["main.yaml"]) == meaning(bundle(BASE)["main.yaml"])


@given(*[st.lists(st.sampled_from("abcd"), max_size=8)] * 3)
def test_a_line_merge_is_clean_only_with_each_sides_new_lines(base, mine, theirs):
    texts = ["".join(f"{own}\n" for own in side) for side in (base, mine, theirs)]
    merged = lines.merge(*texts)
    for side, at in (("mine", 1), ("theirs", 2)):
        kept = "".join(own if isinstance(own, str) else getattr(own, side) for own in merged)
        assert set(texts[at]) - set(texts[0]) <= set(kept)
