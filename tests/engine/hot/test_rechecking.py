import re

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import shapes
from designer.engine.hot import graph
from designer.engine.hot.check import check
from designer.engine.source import documents
from tests.support.designs import as_files, example

WORDS = ["port0_0", "net1", "is_large", "large", "true", "0", "[]", "get_param", "worker.yaml", ""]
WORDS += ["OS::Neutron::Port", "OS::Heat::Value", "number", "hidden: true", "2015-04-30", "size"]


def design():
    pool, _ = example("worker-pool")
    nested = "\n  extra:\n    type: worker.yaml\n    properties: {image: {get_param: image}}\n"
    value = "  {}:\n    type: OS::Heat::Value\n    properties: {{value: {}}}\n".format
    chain = value("a", "{get_param: large}") + value("b", "[{get_attr: [a, value]}, 0]")
    chain += (
        "  c:\n    type: OS::Cinder::Volume\n    properties: {size: {get_attr: [b, value, 1]}}\n"
    )
    main = shapes.tiers(60).replace("resources:\n", f"resources:\n{chain}") + nested
    texts = {"main.yaml": main, "env.yaml": "parameters:\n  large: true\n"}
    return pool | as_files(texts)


def outcome(files):
    found = check(files, "main.yaml", ["env.yaml"])
    return found.diagnostics, found.stack and graph.build(found.stack)


@settings(max_examples=settings().max_examples // 2)
@given(st.data())
def test_a_recheck_gives_what_a_full_check_gives(data):
    files, states = design(), []
    assert len(files["main.yaml"].text) > documents.CUT_ABOVE
    outcome(files)
    for _ in range(4):
        path = data.draw(st.sampled_from(["main.yaml"] * 4 + ["worker.yaml", "env.yaml"]))
        text = files[path].text
        pattern = data.draw(
            st.sampled_from([r"[\w:.]*\w", r"(?m)^.*\n", r"(?m)^  \w+:.*\n(    .*\n)*"])
        )
        found = list(re.finditer(pattern, text))[: data.draw(st.sampled_from([80, None]))]
        if found:
            start, end = data.draw(st.sampled_from([own.span() for own in found]))
            new = data.draw(
                st.sampled_from(
                    [*WORDS, text[start:end] * 2]
                    if "\n" not in text[start:end]
                    else ["", text[start:end] * 2]
                )
            )
            files = files | as_files({path: text[:start] + new + text[end:]})
        states.append((files, outcome(files)))
    cut, documents.CUT_ABOVE = documents.CUT_ABOVE, 10**9
    try:
        for files, remembered in states:
            documents.forget()
            assert outcome(files) == remembered
    finally:
        documents.CUT_ABOVE = cut


def test_a_stored_value_follows_the_parameter_that_it_reads():
    text = shapes.tiers(60).replace(
        "size: {if: [is_large, 100, 1]}", "size: {get_attr: [v, value]}"
    )
    text += "  v:\n    type: OS::Heat::Value\n    properties: {value: {get_param: image}}\n"
    found = [
        check(as_files({"main.yaml": text}), "main.yaml", values={"image": own}).diagnostics
        for own in ("1", "many", "1")
    ]
    assert found[0] == found[2]
    assert any("many" in own.message for own in found[1] if own not in found[0])
