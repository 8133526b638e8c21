"""TOSCA designs that are given as text, and the shared corpus of real ones."""

import json
import textwrap

import yaml

from designer.cli.inputs import Disk
from designer.engine.tosca.check import check
from designer.engine.tosca.running import trying
from tests.support.designs import SHARED, as_files, environments

OLD = "tosca_definitions_version: tosca_simple_yaml_1_3\n"
NEW = "tosca_definitions_version: tosca_2_0\nimports: [profile: 'org.oasis-open.simple:2.0']\n"
CORPUS = SHARED / "tosca"


def tosca(text):
    text = textwrap.dedent(text).lstrip("\n")
    return (
        text if "_version:" in text[:40] else (OLD if "topology_template" in text else NEW) + text
    )


def design(text, others=None):
    more = {path: textwrap.dedent(own).lstrip("\n") for path, own in (others or {}).items()}
    return as_files({"main.yaml": tosca(text)} | more)


def checked(files, **options):
    files = design(files) if isinstance(files, str) else files
    return check(files, "main.yaml", environments(files), **options)


def problems(files, **options):
    return [(own.severity, own.rule, own.line) for own in checked(files, **options).diagnostics]


def service(files, **values):
    analysis = checked(files)
    assert analysis.errors == []
    return trying.with_inputs(analysis, values, final=True)


def valid():
    """Each valid root file with what it imports, by paths from the corpus' top."""
    for own in json.loads((CORPUS / "verdicts.json").read_text()):
        if own["verdict"] == "valid":
            disk = Disk()
            analysis = check(disk, f"{CORPUS}/{own['path']}")
            paths = [*analysis.run.reachable, *analysis.by_default.files()]
            files = {path.removeprefix(f"{CORPUS}/"): disk.get(path) for path in paths}
            yield files, own["path"], own


def built(nodes, *, old=False, top=None, **sections):
    """A design from data, with one script, `s.sh`."""
    key = "topology_template" if old else "service_template"
    body = (top or {}) | {key: {"node_templates": nodes, **sections}}
    text = yaml.safe_dump(json.loads(json.dumps(body)), sort_keys=False)
    return as_files({"main.yaml": (OLD if old else NEW) + text, "s.sh": "true"})


def creating(**inputs):
    """The interfaces of a node whose create operation takes these."""
    return {"Standard": {"operations": {"create": {"implementation": "s.sh", "inputs": inputs}}}}
