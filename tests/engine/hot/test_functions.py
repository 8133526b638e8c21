import pytest

from designer.engine.hot.values import Unknown
from tests.support.designs import analyse

HEAD = """
parameters:
  data: {type: json, default: {a: [1, {b: deep}]}}
  open: {type: number}
conditions:
  on_: {and: [{equals: [1, 1]}, {not: false}]}
outputs:
  o:
    value: """

TEN_BY_TEN = {key: list("abcdefghij") for key in "ABCDEFGHIJ"}


def value_of(call):
    found = analyse(HEAD + call)
    assert found.errors == []
    return found.stack.outputs["o"].value


@pytest.mark.parametrize(
    ("call", "value"),
    [
        ("{get_param: [data, a, 1, b]}", "deep"),
        ("{list_join: ['-', [a], [b, {c: 1}]]}", 'a-b-{"c": 1}'),
        ("{str_replace: {template: ab a, params: {a: b, ab: a}}}", "a b"),
        ("{str_split: [',', 'a,b']}", ["a", "b"]),
        ("{map_merge: [{a: 1}, null, {a: 2, b: 3}]}", {"a": 2, "b": 3}),
        ("{map_replace: [{a: x}, {keys: {a: b}, values: {x: z}}]}", {"b": "z"}),
        ("{list_concat_unique: [[1, 2], [2, 3]]}", [1, 2, 3]),
        ("{filter: [[1], [1, 2]]}", [2]),
        ("{contains: [a, [a]]}", True),
        ("{repeat: {for_each: {X: [a, b], Z: [c]}, template: X-Z}}", ["a-c", "b-c"]),
        ("{digest: [md5, a]}", "0cc175b9c0f1b6a831c399e269772661"),
        ("{make_url: {scheme: http, host: '::1', port: 80, path: /a b}}", "http://[::1]:80/a%20b"),
        ("{yaql: {expression: $.data.max(), data: [1, 5]}}", 5),
        ("[{if: [on_, 1, 2]}, {if: [{not: on_}, 3]}]", [1]),
    ],
)
def test_known_inputs_give_heats_result(call, value):
    assert value_of(call) == value


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        ("{get_param: open}", "number"),
        ("{str_replace: {template: a, params: {a: {get_param: open}}}}", "string"),
        ("{yaql: {expression: 'range(0, 100000000).sum()'}}", "any"),
        (f"{{repeat: {{for_each: {TEN_BY_TEN}, template: A}}}}", "list"),
    ],
)
def test_what_is_open_or_too_costly_keeps_only_its_kind(call, kind):
    value = value_of(call)
    assert (type(value), value.kind) == (Unknown, kind)


def test_a_costly_pattern_is_left_to_heat():
    constraint = "[{allowed_pattern: '(a|aa)+$'}]"
    text = f"parameters:\n  p: {{type: string, default: {'a' * 90}b, constraints: {constraint}}}"
    assert analyse(text).errors == []
