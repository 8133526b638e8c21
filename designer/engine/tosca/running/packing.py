"""The files that make a machine run one step."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Callable
from typing import Any

import yaml

from designer.engine.source.limits import InputError
from designer.engine.source.tree import entries
from designer.engine.tosca.running.inputs import as_text
from designer.engine.tosca.running.service import Service
from designer.engine.tosca.running.steps import Step
from designer.engine.tosca.things import Thing

TIMED_OUT = (124, 137)
_ANSIBLE = ("ansible-playbook", "-c", "local", "-i", "localhost,")
_OF_CLOUDS = (
    "storage",
    "blockstorage",
    "network",
    "port",
    "loadbalancer",
    "vducp",
    "vnfvirtuallink",
)
_RUN = """\
export heat_outputs_path={folder}/out
(umask 022 && . ./inputs && cd {place} && exec timeout -k 5 {timeout} {command}) >log 2>&1 9>&-
code=$?
rm -rf inputs inputs.yaml
echo $code >exit.new && mv exit.new exit
"""


class _Dumper(yaml.SafeDumper):
    """Ansible would evaluate `{{ }}` in any other text."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar(
            "!unsafe" if "{" in data else "tag:yaml.org,2002:str", str(data)
        )


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_multi_representer(str, _Dumper.represent_str)
_Dumper.add_multi_representer(float, yaml.SafeDumper.represent_float)


def files_for(
    service: Service, step: Step, folder: str, attribute: Callable[[Thing, str], Any]
) -> dict[str, bytes]:
    """Inputs are environment variables, as they are with Heat, and never part of a command."""
    artifacts, design = service.artifacts_of(step), service.world.analysis.run.files

    def read(thing: Any, name: str) -> Any:
        kind, _, word = name.partition(":")
        script = artifacts.get((thing, word)) if kind == "artifact" else None
        return f"{folder}/files/{script.path}" if script else attribute(thing, name)

    values = {
        name: own
        for name, value in step.inputs.items()
        if (own := service.world.settle(value, read)) is not None
    }
    if any("\0" in as_text(own) for own in values.values()):
        raise InputError(f"An input of {step} holds a zero byte, which no variable can.")
    exports = "".join(
        f"export {_variable(name)}={shlex.quote(as_text(own))}\n" for name, own in values.items()
    )
    files = {"inputs": exports.encode()}
    for script in (*step.scripts, *artifacts.values()):
        file = design.get(script.path)
        assert file
        # A script that was saved on Windows would not run with its line ends.
        files[f"files/{script.path}"] = (
            file.text.encode() if script in step.scripts and file.is_text else file.data
        )
    script = step.scripts[0]
    path = f"{folder}/files/{script.path}"
    if script.language == "ansible":
        named = {_variable(name): own for name, own in values.items()}
        named["heat_outputs_path"] = f"{folder}/out"
        files["inputs.yaml"] = yaml.dump(named, Dumper=_Dumper).encode()
        command = [*_ANSIBLE, "-e", f"@{folder}/inputs.yaml", path]
    elif files[f"files/{script.path}"].startswith(b"#!"):
        command = [path]
    else:
        command = ["python3" if script.language == "python" else "sh", path]
    words = {
        "folder": shlex.quote(folder),
        "place": shlex.quote(posixpath.dirname(path)),
        "command": shlex.join(command),
    }
    return files | {"run": _RUN.format(timeout=step.timeout, **words).encode()}


def _variable(name: str) -> str:
    return re.sub(r"\W|^(?=\d|$)", "_", name, flags=re.ASCII)


def check(service: Service) -> None:
    """What machines that already exist cannot do."""
    world = service.world
    service.check()
    scripted = {step.thing for step in service.deploy.steps if step.scripts}
    for own in service.deploy.instances:
        supplied = any(map(own.node.is_a, _OF_CLOUDS))
        if supplied and own not in scripted and not own.node.selected:
            world.refuse(
                own,
                f"Only a cloud can create {own.node}. Give it a create operation, "
                "or the directive select.",
            )
    for step in (*service.deploy.steps, *service.undeploy.steps):
        variables: dict[str, str] = {}
        for name in step.inputs:
            if (first := variables.setdefault(_variable(name), name)) != name:
                message = (
                    f"The inputs {first} and {name} would both be the variable {_variable(name)}."
                )
                world.refuse(step.thing, message)
        if step.scripts and step.scripts[0].language == "puppet":
            world.refuse(step.thing, "Over SSH, a script is shell, Python or an Ansible playbook.")
    for policy in world.service.policies:
        is_applied = policy.is_a("scaling") or policy.is_a("defaults")
        if not is_applied or "triggers" in entries(policy.body):
            world.refuse(
                Thing(policy), f"Nothing enforces {policy} on machines that already exist."
            )
