"""Which functions each template version has."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from designer.engine.hot import catalogue, codes
from designer.engine.hot.catalogue import Version
from designer.engine.hot.functions import logic, queries, references, structures, text
from designer.engine.hot.functions.call import Call
from designer.engine.hot.keywords import needs_version
from designer.engine.hot.values import UNKNOWN

Function = Callable[[Call], Any]

FUNCTIONS: dict[str, Function] = {
    name: function
    for names, function in (
        ("get_param", references.get_param),
        ("get_resource", references.get_resource),
        ("get_attr Fn::GetAtt", references.get_attr),
        ("get_file", references.get_file),
        ("Ref", references.ref),
        ("resource_facade Fn::ResourceFacade", references.resource_facade),
        ("Fn::FindInMap", references.find_in_map),
        ("Fn::GetAZs", references.get_zones),
        ("list_join Fn::Join", text.list_join),
        ("str_replace str_replace_strict str_replace_vstrict", text.str_replace),
        ("Fn::Replace", text.cfn_replace),
        ("str_split Fn::Split", text.str_split),
        ("digest", text.digest),
        ("make_url", text.make_url),
        ("Fn::Base64", text.base64),
        ("map_merge", structures.map_merge),
        ("map_replace", structures.map_replace),
        ("list_concat list_concat_unique", structures.list_concat),
        ("filter", structures.filter_list),
        ("contains", structures.contains),
        ("repeat", structures.repeat),
        ("Fn::Select", structures.cfn_select),
        ("Fn::MemberListToMap", structures.member_list_to_map),
        ("yaql", queries.yaql),
        ("if Fn::If", logic.if_else),
        ("equals Fn::Equals", logic.equals),
        ("not Fn::Not", logic.negate),
        ("and or Fn::And Fn::Or", logic.combine),
    )
    for name in names.split()
}
_SUCCESSORS = {
    "Ref": "get_resource or get_param",
    "Fn::Join": "list_join",
    "Fn::Split": "str_split",
    "Fn::Replace": "str_replace",
    "Fn::Select": "a path in get_param or get_attr",
    "Fn::ResourceFacade": "resource_facade",
    "Fn::Base64": "the text itself",
}


def _removed(call: Call) -> Any:
    call.ev.value(call.argument)
    message = f"{call.name} was removed before version {call.ev.version.name}."
    if call.name in _SUCCESSORS:
        message += f" Use {_SUCCESSORS[call.name]}."
    call.ev.found.add(codes.FUNCTION_VERSION, call.key, message)
    return UNKNOWN


def _not_in_conditions(call: Call) -> Any:
    date = catalogue.first_version_with(call.name, in_condition=True)
    if date and call.ev.version.is_hot:
        feature = f"{call.name} in a condition"
        needs_version(call.key, feature, date, call.ev.found, codes.FUNCTION_VERSION)
    else:
        call.ev.found.add(codes.CONDITION, call.key, f"A condition cannot use {call.name}.")
    return UNKNOWN


@cache
def for_values(version: Version) -> dict[str, Function]:
    present = {name: FUNCTIONS[name] for name in version.functions}
    return present | dict.fromkeys(version.removed, _removed)


@cache
def for_conditions(version: Version) -> dict[str, Function]:
    # An old version is told once that it has no conditions, not again for each function.
    names = version.condition_functions or catalogue.NEWEST.condition_functions
    barred = dict.fromkeys({*for_values(version), "yaql", "contains"}, _not_in_conditions)
    return barred | {name: FUNCTIONS[name] for name in names}
