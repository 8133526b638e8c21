"""libyaml's complaints, in words that say what to change."""

from __future__ import annotations

import re

import yaml
from yaml.reader import Reader

from designer.engine.source.limits import NESTING, InputError

_INDENT = "This line is not indented like its neighbours."
TOO_DEEP = f"Values are nested more than {NESTING} levels deep."
_WORDS = {
    "exceeded maximum nesting depth": TOO_DEEP,
    "did not find expected key": _INDENT + " Line it up, or check the quotes before it.",
    "did not find expected '-' indicator": _INDENT + " Each list item starts with '- '.",
    "mapping values are not allowed": (
        "A ': ' cannot stand here. Check this line's indentation, or quote the value."
    ),
    "block sequence entries are not allowed": "A list item must start on a line of its own.",
    "could not find expected ':'": "This key needs a ':' and a space after it.",
    "did not find expected ',' or '}'": "A ',' or the closing '}' is missing in this map.",
    "did not find expected ',' or ']'": "A ',' or the closing ']' is missing in this list.",
    "found unexpected end of stream": "This quote is never closed.",
    "did not find expected node content": "A value is missing here.",
    "did not find expected <document start>": _INDENT,
    "found unknown escape character": "Unknown escape. Write '\\\\', or use single quotes.",
    "found character that cannot start": "A value that starts with this character needs quotes.",
}
# For these, the place where the construct began is where the user has to look.
_AT_START = ("could not find", "did not find expected ','", "found unexpected end")


class YamlError(InputError):
    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


def explain(error: yaml.YAMLError, text: str) -> YamlError:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        found = Reader.NON_PRINTABLE.search(text)
        code = f" U+{ord(found[0]):04X}" if found else ""
        return YamlError(f"YAML does not allow the character{code}.", found.start() if found else 0)
    problem, offset = error.problem or "", error.problem_mark.index
    if problem.startswith(_AT_START) and error.context_mark is not None:
        spans_lines = error.context_mark.line != error.problem_mark.line
        if spans_lines and not text.lstrip().startswith("{"):
            offset = error.context_mark.index
    line_start = text.rfind("\n", 0, offset) + 1
    indent = re.compile(r"\s*").match(text, line_start, offset + 1)
    if "tab" in problem or (indent and "\t" in indent[0] and "cannot start" in problem):
        return YamlError("YAML is indented with spaces, and this line has a tab.", offset)
    if indent and "\xa0" in indent[0]:
        return YamlError("This line is indented with no-break spaces (U+00A0).", offset)
    if text.startswith("```", line_start):
        return YamlError("This is a Markdown fence, not YAML. Remove the line.", offset)
    above = text.rfind("\n", 0, max(0, text.rfind("\n", 0, max(0, line_start - 1)))) + 1
    if (odd := text.rfind(":\xa0", above, offset + 2)) >= 0:
        return YamlError("A no-break space (U+00A0) follows this ':'. Type a plain one.", odd)
    words = next((ours for theirs, ours in _WORDS.items() if problem.startswith(theirs)), None)
    return YamlError(words or f"This is not valid YAML: {problem}.", offset)
