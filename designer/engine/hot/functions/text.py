"""Functions that build or split text."""

from __future__ import annotations

import hashlib
import json
import re
from typing import Any
from urllib.parse import quote, urlencode, urlunsplit

from designer.engine.hot import codes
from designer.engine.hot.functions.call import Call
from designer.engine.hot.values import (
    MOST_VALUES,
    UNKNOWN,
    Unknown,
    affords,
    affords_text,
    is_known,
    may_be,
)
from designer.engine.source.tree import Map, Scalar, Seq, child, entries

TEXT = Unknown("string")
_SIMPLE = ("string", "number", "boolean", "null")
_FIRST_MARK, _MARKS = 0x100000, 0xFFFE  # Unicode's last plane, which is for private use
_MARK = re.compile("([\U00100000-\U0010ffff])")
_URL_PARTS = ("scheme", "username", "password", "host", "port", "path", "query", "fragment")


def _as_text(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, sort_keys=True)
    return "" if value is None else str(value)


def list_join(call: Call) -> Any:
    modern = call.ev.version.since("2015-10-15")
    glue, *lists = call.positional("[separator, list]", 2, None if modern else 2)
    call.expect(glue, "its separator", ("string",), 0)
    kinds = ("string", "null", "list", "map") if modern else ("string", "null")
    for index, own in enumerate(lists, 1):
        if own or not modern:
            call.expect(own, "what it joins", ("list", "null"), index)
        for position, item in enumerate(own if isinstance(own, list) else ()):
            call.expect(item, "an item", kinds, index, position)
    if not is_known([glue, lists]):
        return TEXT
    pieces = [_as_text(item) for own in lists for item in own or ()]
    return glue.join(pieces) if affords_text(len(glue) * len(pieces)) else TEXT


def str_replace(call: Call) -> Any:
    arguments = call.named(("template", "params"))
    if not isinstance(child(call.argument, "params"), Map):
        call.refuse("needs a map as params", "params")
    return _replace(call, arguments["template"], arguments["params"], "template", "params")


def cfn_replace(call: Call) -> Any:
    params, template = call.positional("[{placeholder: value}, text]", 2, 2)
    return _replace(call, template, params, 1, 0)


def _replace(call: Call, template: Any, params: Any, at: str | int, params_at: str | int) -> Any:
    call.expect(template, "its template", ("string",), at)
    call.expect(params, "params", ("map",), params_at)
    if not isinstance(params, dict):
        return TEXT
    kinds = (*_SIMPLE, "list", "map") if call.ev.version.since("2015-10-15") else _SIMPLE
    for name, value in params.items():
        if not name:
            call.fail("cannot replace empty text", params_at)
        if call.name == "str_replace_vstrict":
            if value in (None, "", [], {}):
                call.fail(f"does not allow {name} to be empty", params_at, name)
            call.expect(
                value, name, ("string", "number", "boolean", "list", "map"), params_at, name
            )
        call.expect(value, name, kinds, params_at, name)
    if not isinstance(template, str) or not affords(len(template) * len(params) // 4096):
        return TEXT
    if len(params) > _MARKS or not (template.isascii() or max(template) < chr(_FIRST_MARK)):
        return TEXT
    # Longer names go first. A mark holds each place, so what was put in is never searched again.
    names = sorted(sorted(params), key=len, reverse=True)
    for index, name in enumerate(names):
        if name in template and max(name) < chr(_FIRST_MARK):
            template = template.replace(name, chr(_FIRST_MARK + index))
        else:
            _note_unused(call, name, params_at)
    if not is_known(params):
        return TEXT
    texts = {chr(_FIRST_MARK + index): _as_text(params[name]) for index, name in enumerate(names)}
    parts = _MARK.split(template, MOST_VALUES)
    parts[1::2] = [texts[mark] for mark in parts[1::2]]
    fits = affords(len(parts) // 8) and len(parts) < MOST_VALUES
    return "".join(parts) if fits and affords_text(sum(map(len, parts))) else TEXT


def _note_unused(call: Call, name: str, params_at: str | int) -> None:
    if "strict" in call.name:
        call.fail(f"does not find {name} in its template", params_at, name)
    if pair := entries(child(call.argument, params_at)).get(name):
        message = f"{name} does not occur in the template, so nothing is replaced."
        call.ev.found.add(codes.UNUSED_PLACEHOLDER, pair.key, message)


def str_split(call: Call) -> Any:
    usage = "[separator, text]" if call.name == "Fn::Split" else "[separator, text, index]"
    if call.ev.is_call(call.argument) and call.name == "str_split":
        call.ev.value(call.argument)
        return UNKNOWN
    separator, text, *rest = call.positional(usage, 2, 2 if call.name == "Fn::Split" else None)
    call.expect(separator, "its separator", ("string", "null"), 0)
    kinds = ("string",) if call.name == "Fn::Split" else ("string", "null")
    call.expect(text, "what it splits", kinds, 1)
    if separator == "":
        call.fail("needs a separator that is not empty", 0)
    if text is None:
        return None
    if not is_known([separator, text, rest]) or not affords(len(text) // 64):
        return Unknown("string" if rest else "list")
    pieces = text.split(separator)
    try:
        return pieces[int(rest[0])] if rest else pieces
    except (ValueError, TypeError, OverflowError):
        index = rest[0]
        if isinstance(index, str) and call.ev.index_word and call.ev.index_word in index:
            call.fail(f"runs before {call.ev.index_word} is filled in, so it has no index", 2)
        call.fail("needs a whole number as its index", 2)
    except IndexError:
        call.fail(f"has {len(pieces)} pieces here, so its index is at most {len(pieces) - 1}", 2)


def digest(call: Call) -> Any:
    read = len(call.ev.secrets)
    arguments = call.ev.value(call.argument)
    hidden = len(call.ev.secrets) > read
    del call.ev.secrets[read:]  # a digest does not reveal them
    if type(arguments) is Unknown:
        return TEXT
    if not isinstance(arguments, list) or len(arguments) != 2:
        call.fail("takes a list: [algorithm, text]")
    algorithm, text = arguments
    call.expect(algorithm, "its algorithm", ("string",), 0)
    call.expect(text, "its input", ("string",), 1)
    if isinstance(algorithm, str) and algorithm.lower() not in hashlib.algorithms_available:
        call.fail(f"has no algorithm {algorithm}", 0)
    if hidden or not is_known(arguments):
        return TEXT
    try:
        hashed: Any = hashlib.new(algorithm, text.encode("latin-1"))
        return hashed.hexdigest()
    except (ValueError, TypeError):
        call.fail("takes only Latin-1 text, and an algorithm of fixed length", 1)


def make_url(call: Call) -> Any:
    parts = call.named((), _URL_PARTS, strict=True)
    for name, value in parts.items():
        kinds = {"query": ("map",), "port": ("number", "string")}.get(name, ("string",))
        if isinstance(child(call.argument, name), Scalar | Seq) and not may_be(value, *kinds):
            call.refuse(f"cannot take this as its {name}", name)
        if name in _URL_PARTS:
            call.expect(value, f"its {name}", kinds, name)
    port = parts.get("port", 1)
    if is_known(port) and not (str(port).strip().isdecimal() and 0 < float(port) <= 65535):
        written = isinstance(child(call.argument, "port"), Scalar)
        (call.refuse if written else call.fail)("needs a port from 1 to 65535", "port")
    if isinstance(scheme := parts.get("scheme", ""), str) and ":" in scheme:
        call.fail("takes a scheme with no colon, such as https", "scheme")
    return _url(parts) if is_known(parts) else TEXT


def _url(parts: dict[str, Any]) -> str:
    user, password = (quote(parts.get(name, ""), safe="") for name in ("username", "password"))
    host = quote(parts.get("host", "").removeprefix("[").removesuffix("]"), safe=":")
    place = f"[{host}]" if ":" in host else host
    if user or password:
        place = f"{user}:{password}@{place}" if password else f"{user}@{place}"
    if "port" in parts:
        place += f":{parts['port']}"
    query = urlencode(parts.get("query", {})).replace("%2F", "/")
    path, fragment = quote(parts.get("path", "")), quote(parts.get("fragment", ""))
    return urlunsplit((parts.get("scheme", ""), place, path, query, fragment))


def base64(call: Call) -> Any:
    """Heat passes the text on unencoded."""
    value = call.ev.value(call.argument)
    call.expect(value, "its argument", ("string",))
    return value if isinstance(value, str) else TEXT
