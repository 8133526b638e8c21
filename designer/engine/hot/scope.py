"""What the entries of one stack can see: parameters, conditions, files and each other."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from designer.engine.hot import bindings, catalogue, codes, providers
from designer.engine.hot.bindings import Binding, Given
from designer.engine.hot.catalogue import ResourceType
from designer.engine.hot.conditions import Formula, formula
from designer.engine.hot.evaluator import Evaluator
from designer.engine.hot.kinds import MAKERS
from designer.engine.hot.memory import remembered
from designer.engine.hot.registry import TEMPLATE_SUFFIXES, Mapping, Registry
from designer.engine.hot.template import Template
from designer.engine.hot.values import UNKNOWN, Unknown, detached
from designer.engine.model.findings import Findings
from designer.engine.source.bundle import resolve
from designer.engine.source.tree import Map, Pair, child, items, string

if TYPE_CHECKING:
    from designer.engine.hot.run import Run

Question = tuple[str, ...]
_HOT_PSEUDO = ("OS::stack_name", "OS::stack_id", "OS::project_id")
_CFN_PSEUDO = ("AWS::StackName", "AWS::StackId", "AWS::Region")
_LONGEST_CHAIN = 20


class Resolved(NamedTuple):
    type: ResourceType | None
    name: str
    """The name or path that the registry leads to."""
    mapping: Mapping | None = None
    is_file: bool = False


class Header(NamedTuple):
    """What other entries may know about a resource."""

    type: ResourceType | None
    enabled: bool | None
    condition: Formula


class Scope:
    def __init__(
        self,
        run: Run,
        template: Template,
        given: dict[str, Given] | None,
        registry: Registry,
        depth: int,
        *,
        dormant: bool,
    ) -> None:
        self.run = run
        self.template = template
        self.registry = registry
        self.depth = depth
        self.dormant = dormant
        self.found = Findings(dormant=dormant)
        self.answers: dict[Question, tuple[Any, Any]] = {}
        self._open: list[Question] = []
        self._headers: dict[str | None, Header] = {}
        """By type. Most resources have no condition, and every edit asks for all of them."""
        self._made: dict[str, set[str]] = {}
        self.vague = given is None
        """What the parent passes is not known, so no parameter has a value."""
        if given is None:
            given = dict.fromkeys(template.parameters, Given(UNKNOWN))
        self.bindings = self._bind(given)

    def _bind(self, given: dict[str, Given]) -> dict[str, Binding]:
        pseudo = _HOT_PSEUDO if self.template.version.is_hot else _CFN_PSEUDO
        bound = {name: Binding(Unknown("string", "set", parameter=name)) for name in pseudo}
        for name, parameter in self.template.parameters.items():
            default = self.run.environment.defaults.get(name)
            own = next((g for g in (given.get(name), default) if g and g.value is not None), None)
            bindings.check_default(parameter, self.found, used=own is None, replaced=bool(default))
            value = own.value if own else parameter.field.default
            if own and own.source:
                self.run.check_given(parameter, own, dormant=self.dormant)
            # A value that does not fit has been reported, and is not reported again where used.
            if value is None:
                value = bindings.unset(parameter, certain=self.depth == 0)
            elif bindings.problem(parameter, value):
                value = bindings.unset(parameter, certain=False)
            else:
                value = bindings.convert(parameter, value)
            bound[name] = Binding(value, parameter.hidden or bool(own and own.secret), own)
        return bound

    def answer(self, question: Question) -> tuple[Any, Any]:
        """The answer, and a fingerprint that is equal whenever the answer means the same."""
        known = self.answers.get(question)
        if known is None:
            known = self.answers[question] = self._work_out(*question)
        return known

    def _work_out(self, topic: str, *words: str) -> tuple[Any, Any]:
        answer: Any
        match topic:
            case "resource":
                answer = self._header(words[0])
            case "parameter":
                answer = self.bindings.get(words[0])
                declared = self.template.parameters.get(words[0])
                return answer, answer and (
                    repr(answer.value),
                    answer.secret,
                    declared and declared.type,
                )
            case "condition":
                answer = self._condition(words[0])
            case "type":
                answer = self._resolve(words[0], words[1:])
            case "attributes":
                answer = self._more_attributes(words[0])
            case "value":
                answer = self._stored_value(words[0])
                return answer, repr(answer)
            case "file":
                answer = self.run.files.get(words[0])
                return answer, answer and answer.data
            case "made":
                answer = any(words[1] in own._names_made(words[0]) for own in (self, self.run.root))
            case "user data format":
                answer = self._quietly(words[0], "user_data_format", "HEAT_CFNTOOLS")[0]
            case _:
                answer = self.run.cloud
        return answer, answer

    def type_question(self, written: str, names: tuple[str, ...]) -> Question:
        return ("type", written, *names) if self.registry.named else ("type", written)

    def _resolve(self, written: str, names: tuple[str, ...]) -> Resolved:
        registry = self.registry
        for name in names[:-1]:
            registry = registry.below(name)
        mapping, target = None, written
        if not written.endswith(TEMPLATE_SUFFIXES):
            found = registry.follow(written, names[-1] if names else "")
            if isinstance(found, str):
                cloud = self.run.cloud
                return Resolved(
                    catalogue.find(found) or (cloud.plug_in(found) if cloud else None), found
                )
            mapping, target = found, found.value
        path = resolve(mapping.referrer if mapping else self.template.path, target)
        nested = self.run.template(path)
        kind = providers.as_type(nested, self.run.defaulted) if nested else None
        return Resolved(kind, path, mapping, is_file=True)

    def _header(self, name: str) -> Header | None:
        pair = self.template.resources.get(name)
        if pair is None:
            return None
        if not isinstance(pair.value, Map):
            return Header(None, True, True)
        keys, words = pair.value.entries, self.template.words
        written = string(keys[words.type].value) if words.type in keys else None
        always = words.condition not in keys
        if always and written in self._headers:
            return self._headers[written]
        kind = self.answer(self.type_question(written, (name,)))[0].type if written else None
        if always:
            header = Header(kind, True, True)
            return header if self.registry.named else self._headers.setdefault(written, header)
        node = keys[words.condition].value
        # The resource's own check reports what is wrong with it.
        return Header(kind, Evaluator(self).truth(node), formula(node))

    def _condition(self, name: str) -> tuple[bool, bool | None]:
        pair = self.template.conditions.get(name)
        if pair is None:
            return False, None
        question = ("condition", name)
        if question in self._open:
            self.found.add(codes.CONDITION, pair.key, f"Condition {name} depends on itself.")
        if question in self._open or len(self._open) > _LONGEST_CHAIN:
            return True, None
        self._open.append(question)
        truth = self._define(pair)
        self._open.pop()
        return True, truth

    def _define(self, pair: Pair) -> bool | None:
        ev = Evaluator(self)
        truth = ev.condition_value(pair.value)
        if not isinstance(truth, bool | Unknown):
            message = (
                f"Condition {pair.name} must be true or false, not {ev.show(truth, pair.value)}."
            )
            ev.found.add(codes.CONDITION, pair.key, message)
        self.found.items += ev.found.items
        return truth if isinstance(truth, bool) else None

    def _quietly(self, name: str, key: str, default: Any = None) -> tuple[Any, str]:
        """Another resource's property, and the hidden parameter that it reads, if any."""
        question = "value", name
        if question in self._open or len(self._open) > _LONGEST_CHAIN:
            return UNKNOWN, ""

        def read(ev: Evaluator, pair: Pair) -> tuple[Any, str]:
            properties = child(pair.value, self.template.words.properties)
            if ev.is_call(properties):
                return UNKNOWN, ""
            value = detached(ev.value(node)) if (node := child(properties, key)) else default
            return value, ev.secrets[0][0] if ev.secrets else ""

        self._open.append(question)
        found = remembered(self, self.template.resources[name], key, read)
        self._open.pop()
        return found

    def _stored_value(self, name: str) -> tuple[Any, str]:
        value, secret = self._quietly(name, "value")
        converted = self._quietly(name, "type")[0] is not None
        return UNKNOWN if converted or secret else value, secret

    def _names_made(self, kind: str) -> set[str]:
        """The names that this stack gives to objects of a kind, which no cloud has yet."""
        if kind not in self._made:
            names = [
                self._quietly(name, "name")[0]
                for name in self.template.resources
                if (made := self.answer(("resource", name))[0].type)
                and MAKERS.get(kind) in made.lineage
            ]
            self._made[kind] = {name for name in names if isinstance(name, str)}
        return self._made[kind]

    def _more_attributes(self, name: str) -> frozenset[str] | None:
        """Those of a group's members or a deployment's config. None if anything may be one."""
        kind = self.answer(("resource", name))[0].type
        properties = child(self.template.resources[name].value, "properties")
        if kind.name == "OS::Heat::ResourceGroup":
            written = string(child(properties, "resource_def", "type"))
            member = written and self.answer(self.type_question(written, (name, "0")))[0].type
            if not member or member.open_attributes or member.placeholder:
                return None
            return frozenset({*member.attributes, "show"})
        if kind.name == "OS::Heat::AutoScalingGroup":
            return frozenset()
        config = self.template.resources.get(
            string(child(properties, "config", "get_resource")) or ""
        )
        header: Any = config and self.answer(("resource", config.name))[0]
        if not config or "OS::Heat::SoftwareDeployment" not in kind.lineage or not header.type:
            return None
        outputs = child(config.value, "properties", "outputs")
        names = [string(child(output, "name")) for output in items(outputs)]
        if header.type.template or isinstance(outputs, Map) or None in names:
            return None
        return frozenset(filter(None, names))
