"""The custom constraints that need no cloud."""

from __future__ import annotations

import ipaddress
import json
import re
from collections.abc import Callable
from typing import Any

_MAC = (
    r"(?i)([0-9a-f]{1,2})([:-])(?:[0-9a-f]{1,2}\2){4}[0-9a-f]{1,2}"
    r"|[0-9a-f]{1,4}([:.-])[0-9a-f]{1,4}\3[0-9a-f]{1,4}"
    r"|[0-9a-f]{5,6}[:-][0-9a-f]{5,6}|[0-9a-f]{11,12}"
)


def _address(text: str) -> bool:
    ipaddress.ip_address(text)
    return "%" not in text


def _cidr(text: str) -> bool:
    interface = ipaddress.ip_interface(text)
    return "/" in text and (interface.version == 6 or str(interface) == text)


def _dns_name(text: str) -> bool:
    name = text.removesuffix(".")
    labels = name.split(".")
    numeric_top = text.endswith(".") and len(labels) > 1 and labels[-1].isdigit()
    valid = all(re.fullmatch(r"(?!-)[a-z0-9-]{1,63}(?<!-)", label) for label in labels)
    return valid and len(name) <= 255 and not numeric_top


def _time(text: str) -> Any:
    import iso8601

    return iso8601.parse_date(text)


def _future(text: str) -> bool:
    from datetime import UTC, datetime

    return bool(_time(text.strip()) > datetime.now(UTC))


def _cron(text: str) -> bool:
    from croniter import croniter

    return bool(croniter.is_valid(text))


def _zone(text: str) -> bool:
    from zoneinfo import ZoneInfo

    return bool(ZoneInfo(text))


# name: (test, whether empty text passes, what the value must be)
FORMATS: dict[str, tuple[Callable[[str], Any], bool, str]] = {
    "ip_addr": (_address, False, "an IP address"),
    "net_cidr": (_cidr, False, "a CIDR such as 192.0.2.0/24"),
    "ip_or_cidr": (lambda t: (_cidr if "/" in t else _address)(t), False, "an IP address or CIDR"),
    "mac_addr": (lambda t: re.fullmatch(_MAC, t), False, "a MAC address"),
    "dns_name": (_dns_name, True, "a lower-case DNS name"),
    "rel_dns_name": (
        lambda t: _dns_name(t) and not t.endswith(".") and len(t) <= 252,
        True,
        "a lower-case DNS name with no final dot",
    ),
    "dns_domain": (
        lambda t: _dns_name(t) and t.endswith("."),
        True,
        "a lower-case DNS domain that ends with a dot",
    ),
    "iso_8601": (_time, False, "an ISO 8601 time"),
    "expiration": (_future, True, "an ISO 8601 time in the future"),
    "cron_expression": (_cron, True, "a cron expression"),
    "timezone": (_zone, True, "a time zone such as Europe/Oslo"),
    "json_string": (lambda t: [json.loads(t)], True, "JSON text"),
}


def fits(name: str, value: Any) -> bool:
    test, may_be_empty, _ = FORMATS[name]
    if not value or not isinstance(value, str):
        return may_be_empty and not value
    try:
        return bool(test(value))
    except (ValueError, KeyError, OSError, OverflowError, RecursionError):
        return False
