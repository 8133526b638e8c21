import pytest

from designer.cli.rules import reference
from designer.engine.hot import catalogue
from designer.engine.hot.check import check
from designer.engine.model.diagnostics import RULES
from tests.support import spellings
from tests.support.cases import CASES, marks
from tests.support.designs import (
    EXAMPLES,
    ROOT,
    analyse,
    as_files,
    bundle,
    edited,
    environments,
    example,
)


def found_in(files):
    return check(files, "main.yaml", environments(files)).diagnostics


@pytest.mark.parametrize("title", CASES)
def test_each_mistake_is_on_its_line_and_nothing_else_is_said(title):
    expected = marks(CASES[title])
    found = {(own.file, own.line, own.severity, own.rule) for own in found_in(CASES[title])}
    assert {own for own in found if own[2] != "info" or own in expected} == expected


@pytest.mark.parametrize("encoding", spellings.ENCODINGS)
def test_the_encoding_changes_nothing(encoding):
    for files in CASES.values():
        saved = as_files(
            {path: spellings.ENCODINGS[encoding](own.text) for path, own in files.items()}
        )
        assert found_in(saved) == found_in(files)


def test_each_rule_has_a_case():
    covered = {own[3] for files in CASES.values() for own in marks(files)}
    ours = {own for own in RULES if not own.startswith("tosca-")}
    elsewhere = {"not-on-target", "quota", "placement-policy", "check-limit"}
    assert ours - covered == elsewhere


def test_the_reference_is_up_to_date():
    assert (ROOT / "docs/rules.md").read_text() == reference()


@pytest.mark.parametrize(
    "title", [t for t, files in CASES.items() if any(d.fix for d in found_in(files))]
)
def test_a_fix_removes_its_problem(title):
    files = CASES[title]
    for problem in (own for own in found_in(files) if own.fix):
        after = found_in(edited(files, problem.fix.operation))
        assert problem.message not in [own.message for own in after]
        assert "syntax" not in [own.rule for own in after]


def test_a_near_miss_is_named_and_underlined():
    text = "resources:\n  a: {type: OS::Cinder::Volume, properties: {size: 1, nmae: x}}\n"
    (problem,) = found_in(bundle(text))
    assert problem.message == "OS::Cinder::Volume has no property nmae. Did you mean name?"
    assert (problem.line, problem.column, problem.end_column, problem.node) == (3, 55, 59, "a")


def test_a_hidden_value_is_never_repeated():
    found = analyse("""
        parameters:
          p: {type: string, hidden: true, default: sesame}
        resources:
          a: {type: OS::Heat::RandomString, properties: {length: {get_param: p}}}
    """)
    assert found.errors
    assert "sesame" not in repr(found.diagnostics)


@pytest.mark.parametrize("name", EXAMPLES)
def test_our_examples_are_clean(name):
    assert check(*example(name)).diagnostics == []


def test_every_type_can_be_checked_with_nothing_set():
    assert len(catalogue.TYPE_NAMES) >= 201
    text = "resources:\n" + "".join(
        f"  r{n}: {{type: {name}}}\n" for n, name in enumerate(catalogue.TYPE_NAMES)
    )
    assert {own.rule for own in analyse(text).errors} == {
        "missing-property",
        "property-combination",
    }
