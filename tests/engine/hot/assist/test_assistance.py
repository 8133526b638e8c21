import pytest

from designer.engine.hot import catalogue
from designer.engine.hot.assist import cursor, forms, help
from tests.support.designs import bundle, context, edited

TEXT = """
parameters:
  gigabytes: {type: number, description: How large.}
resources:
  disk:
    type: OS::Cinder::Volume
    properties:
      size: {get_param: gigabytes}
  server:
    type: OS::Nova::Server
    properties:
      flavor: small
"""


def at_bar(text):
    files = bundle(text)
    offset = files["main.yaml"].text.index("|")
    return context(bundle(text.replace("|", ""))), offset


@pytest.mark.parametrize(
    ("typed", "offered", "absent"),
    [
        ("      ima|", "image", "flavor"),
        ("      networks:\n        - su|", "subnet", "image"),
        ("      name: {get_param: gi|", "gigabytes", "disk"),
        ("      name: {get_resource: |}", "disk", "server"),
        ("      name: {get_attr: [disk, s|]}", "status", "first_address"),
        ("      name: {str|", "str_replace", "Fn::Join"),
        ("      user_data_format: R|", "RAW", "image"),
        ("    dep|", "depends_on", "type"),
        ("  other:\n    type: OS::Neu|", "OS::Neutron::Port", "OS::Heat::HARestarter"),
        ("out|", "outputs", "resources"),
    ],
)
def test_completion_knows_where_it_stands(typed, offered, absent):
    own, offset = at_bar(TEXT + typed + "\n")
    labels = [option.label for option in cursor.complete(own, offset, [])[1]]
    assert offered in labels
    assert absent not in labels


def test_a_name_leads_to_its_definition():
    hint = cursor.hint(*at_bar(TEXT.replace("param: gi", "param: g|i")))
    assert hint == ("gigabytes", "A number parameter. How large.", "main.yaml", 3)


def test_a_property_has_help():
    assert "required" in cursor.hint(*at_bar(TEXT.replace("flavor", "fla|vor"))).text


def test_every_type_has_help_and_a_form():
    files = bundle("resources:\n")
    for name in catalogue.TYPE_NAMES:
        after = edited(files, {"op": "add_resource", "type": name, "name": "it"})
        form = forms.form_for(context(after), ["resources", "it"])
        kind = catalogue.find(name)
        assert form.help == help.for_type(name) != ""
        shown = {
            own.name
            for own in next(f for f in form.children if f.name == "properties").children or ()
        }
        supported = {
            key for key, own in kind.properties.fields.items() if own.status == "supported"
        }
        assert shown >= supported or kind.placeholder


def test_the_most_used_types_have_help_for_each_property():
    described = [name for name in help._read("properties.txt") if "::" in name]
    assert len(described) >= 25
    lacking = [
        (name, key)
        for name in described
        for key, own in catalogue.find(name).properties.fields.items()
        if own.status == "supported" and not help.for_property(catalogue.find(name), [key])
    ]
    assert lacking == []


def test_a_form_tells_how_each_value_is_given():
    form = forms.form_for(context(bundle(TEXT)), ["resources", "disk", "properties"])
    fields = {own.name: own for own in form.children}
    assert (fields["size"].mode, fields["size"].value) == ("parameter", "gigabytes")
    assert (fields["image"].mode, fields["image"].update) == ("unset", "replace")
    assert fields["size"].constraints == ["at least 1"]
