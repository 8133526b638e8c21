"""What must hold of any valid TOSCA design in the editor."""

from collections import Counter

from designer.engine import dialects
from designer.engine.source.editor import Workspace
from tests.support.designs import edited, environments


def exercise(files, root, random):
    def errors(own):
        return Counter(each.rule for each in dialects.check(own, root, environments(own)).errors)

    def after(*operations, start=files):
        return edited(start, *operations, root=root, confirmed=True)

    analysis = dialects.check(files, root, environments(files))
    dialect, context = dialects.editing(Workspace(files), root, environments(files), root, None, [])
    for lens in ("", "types", "instances", "deploy", "undeploy"):
        graph = (view := dialect.view(analysis, root, lens)).graph
        for path in list((graph.paths or {}).values())[:8]:
            assert dialect.form(context, path, None).children is not None
    for section in view.outline.sections:
        for link in [own for own in section.entries if own.path][:3]:
            assert dialect.form(context, link.path, None).name == link.name
            if section.entity and link.name in files[root].text:
                rename = {"op": "rename", "kind": section.entity}
                there = after(rename | {"old": link.name, "new": "fresh_name"})
                assert errors(there) == errors(files)
                back = after(rename | {"old": "fresh_name", "new": link.name}, start=there)
                assert back[root].data == files[root].data
    for offset in random.sample(range(len(files[root].text)), 10):
        dialect.form(context, [], offset)
        dialect.hint(context, offset)
        assert dialect.complete(context, offset, [])[0] <= offset
    assert dialect.compare(analysis, analysis, {}) == ([], [])
    names = list(dialect.nodes(files, root))
    for name in random.sample(names, min(2, len(names))):
        assert view.form(name).entity == "resource"
        there = after({"op": "rename", "old": name, "new": "fresh_name"})
        assert errors(there) == errors(files)
        assert (
            after({"op": "rename", "old": "fresh_name", "new": name}, start=there)[root].data
            == files[root].data
        )
        pasted = after({"op": "paste", "text": dialect.copy(context, [name])})
        (twin,) = dialect.nodes(pasted, root).keys() - names
        assert errors(pasted).keys() <= errors(files).keys()
        assert dialect.nodes(
            after({"op": "delete", "names": [twin]}, start=pasted), root
        ).keys() == set(names)
        for target, ways in list(dialect.connections(context, name).existing.items())[:2]:
            joined = after({"op": "connect", "source": name, "target": target, "way": ways[0].id})
            edges = dialects.graph(dialects.check(joined, root, environments(joined)), root).edges
            assert {name, target} in [{own.source, own.target} for own in edges]
