import pytest
from hypothesis import given
from hypothesis import strategies as st

from designer.engine.source import documents
from designer.engine.source.files import File, NotTextError
from designer.engine.source.syntax import YamlError
from designer.engine.source.tree import Lines, child, plain, walk
from tests.support import spellings
from tests.support.designs import example


@given(spellings.documents, st.data())
def test_every_spelling_reads_as_the_same_data(document, data):
    text = File(data.draw(spellings.written(document))).text
    assert repr(plain(documents.parse(text).root)) == repr(document)


def spans(document):
    return [(type(node), document.span(node)) for node in walk(document.root)]


@given(st.lists(st.tuples(st.integers(0, 4000), st.integers(0, 30), spellings.texts), max_size=3))
def test_parsing_in_parts_agrees_with_parsing_whole(damage):
    files, root = example("three-tier")
    text = files[root].text
    for start, length, new in damage:
        text = text[:start] + new + text[start + length :]
    parts = documents.parse_in_parts(text, cut_above=10)
    assert parts or damage
    if parts:
        whole = documents.parse_whole(text)
        assert (plain(parts.root), spans(parts)) == (plain(whole.root), spans(whole))


def test_offsets_count_code_points():
    text = "a: 😀é\nb: 2021-04-16\n"
    document = documents.parse(text)
    node = child(document.root, "b")
    assert (text[slice(*document.span(node))], node.value) == ("2021-04-16", "2021-04-16")


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a:\n\tb: 1\n", 2, "tab"),
        ("a:\n  b: 1\n c: 2\n", 3, "not indented"),
        ("a: 1\nb: 'x\nc: 2\n", 2, "never closed"),
        ("a: 1\n---\nb: 2\n", 2, "second YAML document"),
        ("a: {{ x }}\n", 1, "Quote"),
        ("a: 1\nb: !Ref x\n", 2, "tag !Ref"),
        ("```yaml\na: 1\n```\n", 1, "Markdown fence"),
        ("a:\xa01\n\nb: 2\n", 1, "no-break space"),
        ("a: *b\n", 1, "No anchor"),
        ("a: 1\nb: \x01\n", 2, "U+0001"),
        ("a: " + "[" * 100_000, 1, "nested more than 100"),
        (BOMB, 18, "more than 600,000 values"),
    ],
    ids=lambda own: str(own)[:20],
)
def test_unreadable_text_names_its_line_and_cause(text, line, words):
    with pytest.raises(YamlError) as caught:
        documents.parse(text)
    assert words in str(caught.value)
    assert Lines(text).position(caught.value.offset)[0] == line


def test_another_encoding_is_refused_at_its_first_line():
    with pytest.raises(NotTextError) as caught:
        _ = File("a: 1\nb: é\n".encode("latin-1")).text
    assert caught.value.line == 2
