"""Apply a random operation to a design, and check that it did that and no more."""

import difflib
import re

from designer.engine.hot.check import check
from designer.engine.hot.dialect import DIALECT
from designer.engine.hot.edits import clipboard, connect
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from tests.support import flattening, spellings
from tests.support.designs import context, meaning


class Trial:
    def __init__(self, files, root, random):
        self.files, self.root, self.random = files, root, random
        self.old = meaning(files[root])
        self.names = list(self.old["resources"])
        self.name = random.choice(self.names)

    def run(self, **operation):
        """The new meaning. Undo is exact, and no other file changes."""
        own = context(self.files, self.root, confirmed=True)
        DIALECT.perform(own, operation)
        self.after = self.files | own.workspace.changed
        for path, file in own.workspace.changed.items():
            before = self.files.get(path, File(b""))
            splices = [splice for splice in own.workspace.splices if splice.file == path]
            assert spellings.undone(before, file, splices).data == before.data
            assert path == self.root or path not in self.files
        return meaning(self.after[self.root])

    def lines(self, sign):
        texts = (own[self.root].text.splitlines() for own in (self.files, self.after))
        return [line[1:] for line in list(difflib.unified_diff(*texts))[2:] if line[0] == sign]

    def errors(self, files):
        return {own.rule for own in check(files, self.root).errors} - {"nested-errors"}

    def no_new_errors(self):
        assert self.errors(self.after) <= self.errors(self.files)

    def rename(self):
        new = self.run(op="rename", old=self.name, new="zq_9")
        assert list(new["resources"]) == ["zq_9" if n == self.name else n for n in self.names]
        assert self.after[self.root].raw.replace("zq_9", self.name) == self.files[self.root].raw
        self.no_new_errors()

    def add_and_delete(self):
        new = self.run(op="add_resource", type="OS::Cinder::Volume", name="zq_9")
        added = {"zq_9": {"type": "OS::Cinder::Volume", "properties": {"size": 1}}}
        assert new == self.old | {"resources": self.old["resources"] | added}
        original, self.files = self.files, self.after
        assert self.run(op="delete", names=["zq_9"]) == self.old
        assert self.after[self.root].text.split() == original[self.root].text.split()

    def delete(self):
        new = self.run(op="delete", names=[self.name])
        assert list(new["resources"] or {}) == [own for own in self.names if own != self.name]
        for name, body in (new["resources"] or {}).items():
            assert body == self.old["resources"][name] or self.name in str(
                self.old["resources"][name]
            )
        assert "unknown-resource" not in self.errors(self.after) - self.errors(self.files)

    def set(self):
        value = self.random.choice(spellings.AWKWARD)
        new = self.run(op="set", path=["resources", self.name, "metadata", "zq"], value=value)
        body = self.old["resources"][self.name]
        body["metadata"] = (body.get("metadata") or {}) | {"zq": value}
        assert new == self.old
        assert len(self.lines("-")) <= 1

    def connect(self):
        options = connect.ways_from(context(self.files, self.root), self.name)
        pairs = [(target, way) for target, ways in options.items() for way in ways[:-1]]
        if not pairs:
            return
        target, way = self.random.choice(pairs)
        try:
            new = self.run(op="connect", source=self.name, target=target, way=way.id)
        except InputError as error:
            if re.search("first|is an expression", str(error)):
                return
            raise
        changed = [
            n for n, body in new["resources"].items() if body != self.old["resources"].get(n)
        ]
        assert all(
            re.search(f"{self.name}|{target}", n + str(new["resources"][n]))
            or "port" in n.lower()
            or "Port" in str(new["resources"][n])
            for n in changed
        )
        assert not {"syntax", "unknown-resource"} & (
            self.errors(self.after) - self.errors(self.files)
        )

    def duplicate(self):
        text = clipboard.copy(context(self.files, self.root), [self.name])
        new = self.run(op="paste", text=text)
        copy = new["resources"].pop(list(new["resources"])[-1])
        assert new == self.old
        assert copy == self.old["resources"][self.name]

    def extract_parameter(self):
        properties = self.old["resources"][self.name].get("properties") or {}
        simple = [key for key, own in properties.items() if type(own) in (str, int, bool)]
        if not (simple := [key for key in simple if "%index%" not in str(properties[key])]):
            return
        key = self.random.choice(simple)
        new = self.run(
            op="extract_parameter", path=["resources", self.name, "properties", key], name="zq"
        )
        assert new["parameters"].pop("zq")["default"] == properties[key]
        properties[key] = {"get_param": "zq"}
        assert new == self.old | {"parameters": self.old.get("parameters") or {}}
        self.no_new_errors()

    def extract_and_inline(self):
        """Returns the design after each step, or nothing if the selection would make a cycle."""
        chosen = self.random.sample(self.names, self.random.randint(1, min(4, len(self.names))))
        flat, steps = flattening.flatten(self.files, self.root), []
        for operation in (
            {"op": "extract_template", "names": chosen, "name": "part"},
            {"op": "inline_template", "name": "part"},
        ):
            try:
                self.run(**operation)
            except InputError as error:
                if re.search("Include|resource_facade|wait for each other", str(error)):
                    return []
                raise
            now = flattening.flatten(self.after, self.root)
            assert flattening.without_order(now) == flattening.without_order(flat)
            order = flattening.needs(now[0])
            assert all(before <= order[name] for name, before in flattening.needs(flat[0]).items())
            self.no_new_errors()
            steps.append(self.after)
            self.files = self.after
        return steps


KINDS = [
    *("rename", "add_and_delete", "delete", "set", "connect", "duplicate"),
    *("extract_parameter", "extract_and_inline"),
]
