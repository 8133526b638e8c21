"""A design's own metadata, which stays out of its templates."""

from __future__ import annotations

import json
import re
from typing import Any

from django.db.models import QuerySet
from markdown_it import MarkdownIt

from designer.designs.models import Design

TAG_LENGTH = 80
"""Heat's limit. Its API also parts tags with commas, so a tag cannot hold one."""
# No HTML, and no images, which would make a reader's browser fetch from elsewhere.
_MARKDOWN = MarkdownIt("js-default").disable("image")


def as_html(markdown: str) -> str:
    return str(_MARKDOWN.render(markdown))


def matching(designs: QuerySet[Design], query: str) -> QuerySet[Design]:
    """Every word must match. `tag:`, `owner:`, `name:` or `type:` before one narrows it."""
    for word in query.casefold().split()[:10]:
        key, _, rest = word.partition(":")
        if key in ("name", "owner", "tag", "type") and rest[:1] not in ("", ":"):
            designs = designs.filter(search__regex=f"\n{key}:[^\n]*{re.escape(rest)}")
        else:
            designs = designs.filter(search__regex=f"\n[a-z]+:[^\n]*{re.escape(word)}")
    return designs


def is_tag(value: Any) -> bool:
    return (
        isinstance(value, str)
        and 0 < len(value) <= TAG_LENGTH
        and "," not in value
        and not value.startswith("hotplate-")  # those say who owns a stack
        and value.isprintable()
    )


def absorb(design: Design, given: dict[str, Any]) -> None:
    """What fits no field of its own becomes a custom one, so nothing is dropped."""
    for key, value in given.items():
        fits = (
            isinstance(value, str) and "\0" not in value and (key == "notes" or len(value) <= 200)
        )
        if key in ("owner", "notes") and fits and not getattr(design, key):
            setattr(design, key, value)
        elif key == "tags" and isinstance(value, list) and all(map(is_tag, value)):
            design.tags = list(dict.fromkeys([*design.tags, *value]))
        elif key == "custom" and isinstance(value, dict):
            design.custom |= {name: _as_text(own) for name, own in value.items()}
        elif value != getattr(design, key, None) or key not in ("owner", "notes"):
            design.custom[key] = _as_text(value)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) and "\0" not in value else json.dumps(value)


def as_data(design: Design) -> dict[str, Any]:
    return {
        key: value
        for key in ("owner", "tags", "notes", "custom")
        if (value := getattr(design, key))
    }
