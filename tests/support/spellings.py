"""Random data, and the many ways in which people write it down."""

import json

import yaml
from hypothesis import strategies as st

AWKWARD = [
    *("", " ", "yes", "no", "null", "~", "1", "1.10", "0x1F", "010", "1e3", "12:30", "2021-04-16"),
    *("a: b", "a #b", "- x", "{a}", "[a]", "a, b", "'", '"', "\\", "*a", "&a", "!a", "%", "@", "="),
    *(
        "é😀",
        "two\nlines",
        "line\n",
        "\n",
        " lead\nx",
        "a\n\n",
        "tab\there",
        "x\u2028y",
        "---",
        "<<",
    ),
]
texts = st.sampled_from(AWKWARD) | st.text("abc_", min_size=1, max_size=5)
keys = st.text("abcdef", min_size=1, max_size=2) | st.sampled_from(["a b", "on", "1", "é", "a:b"])
scalars = st.none() | st.booleans() | st.integers(-5, 500) | st.just(1.5) | texts
values = st.recursive(
    scalars,
    lambda below: st.lists(below, max_size=3) | st.dictionaries(keys, below, max_size=3),
    max_leaves=8,
)
documents = st.dictionaries(keys, values, min_size=1, max_size=5)


class Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True


class IndentingDumper(Dumper):
    def increase_indent(self, flow=False, indentless=False):
        return super().increase_indent(flow, False)

    def represent_str(self, text):
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


IndentingDumper.add_representer(str, IndentingDumper.represent_str)


def _yaml(dumper=Dumper, **options):
    return lambda data: yaml.dump(data, Dumper=dumper, sort_keys=False, **options)


def _commented(data):
    """A comment after each line, and above it, wherever that leaves the meaning alone."""
    lines = _yaml(IndentingDumper, width=1000)(data).splitlines()
    plain = not any("|" in line or line.endswith("\\") or "'" in line for line in lines)
    marked = [f"{line}  # c{n}." + "\n" * (n % 3 == 0) for n, line in enumerate(lines)]
    return "# top.\n" + "\n".join(marked if plain else lines) + "\n"


SPELLINGS = {
    "block": _yaml(),
    "wide": _yaml(IndentingDumper, indent=4, allow_unicode=True),
    "mixed": _yaml(default_flow_style=None, explicit_start=True),
    "flow": _yaml(default_flow_style=True, width=40),
    "comments": _commented,
    "json": lambda data: json.dumps(data, indent=2, ensure_ascii=False).replace(
        "\u2028", "\\u2028"
    ),
    "one line": lambda data: json.dumps(data, ensure_ascii=False).replace("\u2028", "\\u2028"),
}
ENCODINGS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


@st.composite
def written(draw, data):
    text = SPELLINGS[draw(st.sampled_from(list(SPELLINGS)))](data)
    return ENCODINGS[draw(st.sampled_from(list(ENCODINGS)))](text)


def paths(data, above=()):
    steps = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    return [own for step in steps for own in [(*above, step), *paths(data[step], (*above, step))]]


def at(data, path):
    for step in path:
        data = data[step]
    return data


def undone(before, after, splices):
    """As the browser undoes: by the inverse of each splice, last first."""
    inverses = []
    for own in splices:
        old = before.text[own.start : own.end]
        inverses.insert(0, own._replace(end=own.start + len(own.text), text=old))
        before = before.apply([own])
    assert before.data == after.data
    return after.apply(inverses)
