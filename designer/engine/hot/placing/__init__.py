"""Placement policies in HOT: reading them from a stack, checking them, and writing them."""

ANSWER = "hotplate_placement"
"""The parameter that makes a template a policy. Each run supplies it."""


def as_environment(answer: object) -> dict[str, object]:
    return {"parameter_defaults": {ANSWER: answer}}
