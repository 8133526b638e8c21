"""What a dialect tells the editor: forms, offers, hints and outlines."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Mode = Literal["unset", "literal", "parameter", "reference", "attribute", "expression"]


@dataclass
class FormField:
    path: list[str | int]
    name: str
    kind: str
    mode: Mode
    help: str = ""
    required: bool = False
    usual: bool = False
    """Worth showing even while it is not set."""
    update: str = ""
    constraints: list[str] = field(default_factory=list)
    choices: list[Any] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)
    refers_to: list[str] = field(default_factory=list)
    """The resources that it makes sense to refer to."""
    calls: bool = False
    default: Any = None
    value: Any = None
    text: str = ""
    line: int = 0
    end_line: int = 0
    children: list[FormField] | None = None
    free: bool = False
    """A map that takes any keys."""
    blank: Any = None
    """A new item, for a list."""
    label: str = ""
    """In place of the name, where that says too little."""
    entity: str = ""
    """For the top of a form: `resource`, `parameter` and so on, as operations name them."""
    origin: str = ""
    """Where the value in effect comes from, if it is not written here."""
    links: list[Link] = field(default_factory=list)
    actions: list[Choice] = field(default_factory=list)
    fixed: bool = False
    """It can be read, and not changed."""


class Link(NamedTuple):
    """A way to a related entry."""

    label: str
    name: str
    path: list[str | int]
    file: str = ""
    """If it is another."""


class Entry(NamedTuple):
    type: str
    category: str
    help: str
    everyday: bool = False
    is_file: bool = False


class Completion(NamedTuple):
    label: str
    detail: str = ""
    insert: str = ""


class Hint(NamedTuple):
    title: str
    text: str
    file: str = ""
    line: int = 0
    """Where the name under the cursor is defined."""


@dataclass
class Input:
    name: str
    label: str
    group: str
    help: str
    kind: str
    required: bool
    hidden: bool
    default: str
    """As text; empty if there is none, or it is hidden."""
    constraints: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)


class Way(NamedTuple):
    id: str
    title: str


class Neighbour(NamedTuple):
    type: str
    way: Way


class Connections(NamedTuple):
    existing: dict[str, list[Way]]
    """For each node that it makes sense to connect to."""
    new: list[Neighbour]
    fallback: Way | None
    """What connects any two nodes."""


class Choice(NamedTuple):
    question: str
    label: str
    operation: dict[str, Any]
    chosen: bool = False


class Section(NamedTuple):
    title: str
    entity: str
    help: str
    entries: list[Link]


class Outline(NamedTuple):
    dialect: Literal["hot", "tosca"]
    nodes: list[str]
    """The path of the map that holds the nodes."""
    parameters: list[str]
    sections: list[Section]
