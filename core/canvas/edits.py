"""Applies operations to a workflow. The caller works on a copy, so a refused batch changes nothing."""

import itertools
import json
import uuid
from collections.abc import Callable, Iterator, Sequence

from ..flow import Json
from ..text import shorten
from ..translator import Text, _lt
from .errors import N8nError, choices
from .files import check_depth, strings
from .issues import Survey, facts_of, port_fault
from .node_type import Catalogue, NodeType
from .operations import EditorOperation, Operation
from .placement import Placement
from .references import renamed
from .secrets import masked, unmasked
from .values import checked, merged
from .visibility import SELECTORS, Scope, other_conditions
from .workflow import Link, Workflow, is_name, parameters_of, version_of


class Batch:
    """``lines`` say what changed, and ``remarks`` what the caller may not have meant."""

    def __init__(self, workflow: Workflow, catalogue: Catalogue, suggest: Callable[[str], list[str]]) -> None:
        self.workflow, self.catalogue, self.suggest = workflow, catalogue, suggest
        self.lines: list[Text] = []
        self.remarks: list[Text] = []

    def apply(self, operations: Sequence[Operation]) -> None:
        for number, operation in enumerate(operations, 1):
            try:
                getattr(self, f"_{operation.action}")(operation)
            except N8nError as error:
                if isinstance(operation, EditorOperation):
                    raise
                where = {"number": number, "action": operation.action, "cause": error.text}
                raise N8nError(
                    _lt("Nothing was changed. Operation %(number)s (%(action)s): %(cause)s", **where)
                ) from error
        self.workflow.check()
        Placement(Survey(self.workflow, self.catalogue)).place_new()

    def _add_node(self, operation: Operation) -> None:
        node_type = self._known_type(operation.node_type or "")
        description = node_type.describe()
        same = sum(node["type"] == node_type.id for node in self.workflow.nodes)
        if same >= description.get("maxNodes", same + 1):
            raise N8nError(_lt("A workflow can have no more nodes of the type %(label)s.", label=node_type.label))
        default = description.get("defaults", {}).get("name") or node_type.label
        name = self._free_name(operation.name) if operation.name else self._numbered_name(default)
        node = {"id": str(uuid.uuid4()), "name": name, "type": node_type.id, "typeVersion": node_type.default_version}
        node |= {"position": None, "parameters": {}}
        if description.get("webhooks"):
            node["webhookId"] = str(uuid.uuid4())
        self._configure(node, operation)
        self.workflow.nodes.append(node)
        self.lines.append(_lt('Added "%(name)s" (%(type)s)', name=name, type=node_type.label))

    def _known_type(self, type_id: str) -> NodeType:
        if node_type := self.catalogue(type_id):
            return node_type
        nearest = {"type": shorten(type_id), "names": choices("", self.suggest(type_id))}
        raise N8nError(_lt('The catalogue has no node type "%(type)s". Nearest: %(names)s', **nearest))

    def _free_name(self, name: str) -> str:
        if not is_name(name) or not name.strip() or "\n" in name:
            raise N8nError(_lt("A node's name must be one line of text."))
        if name in self.workflow.by_name:
            raise N8nError(_lt('A node is already named "%(name)s".', name=name))
        return name

    def _numbered_name(self, name: str) -> str:
        taken = self.workflow.by_name
        return next(free for number in itertools.count() if (free := f"{name}{number or ''}") not in taken)

    def _update_node(self, operation: Operation) -> None:
        node = self.workflow.node(operation.node or "")
        before = dict(node)
        self._configure(node, operation)
        old, new = parameters_of(before), parameters_of(node)
        changed = [key for key in {**old, **new} if old.get(key) != new.get(key)]
        changed += [key for key in {**before, **node} if key != "parameters" and before.get(key) != node.get(key)]
        if changed:
            self.lines.append(
                _lt('Changed %(keys)s of "%(name)s"', keys=shorten(", ".join(changed)), name=node["name"])
            )
        if operation.name is not None and operation.name != node["name"]:
            self._rename(node, self._free_name(operation.name))

    def _rename(self, node: Json, new: str) -> None:
        old = node["name"]
        self.workflow.rename(node, new)
        for other in self.workflow.nodes:
            if other.get("parameters"):
                other["parameters"] = renamed(other["parameters"], old, new)
        self.lines.append(_lt('Renamed "%(old)s" to "%(new)s"', old=old, new=new))

    def _configure(self, node: Json, operation: Operation) -> None:
        node_type = self.catalogue(node["type"])
        if operation.version is not None:
            known = node_type.versions if node_type else [version_of(node)]
            if operation.version not in known:
                versions = {"version": operation.version, "versions": choices("", known)}
                raise N8nError(_lt("Version %(version)s is not in the catalogue, which has %(versions)s.", **versions))
            node["typeVersion"] = known[known.index(operation.version)]
        if operation.position:
            node["position"] = [round(part) for part in operation.position]
        settings = (("disabled", operation.disabled, False), ("onError", operation.on_error, "stopWorkflow"))
        for key, value, default in settings:
            if value == default:
                node.pop(key, None)
            elif value is not None:
                node[key] = value
        if operation.parameters:
            self._set_parameters(node, node_type, operation.parameters, getattr(operation, "replace", False))

    def _set_parameters(self, node: Json, node_type: NodeType | None, patch: Json, replace: bool) -> None:
        check_depth(patch)
        old = parameters_of(node)
        if not replace:  # the editor sees and sends real values
            patch = unmasked(patch, old, masked(old, node_type.password_names if node_type else frozenset()))
        new = merged({key: value for key, value in old.items() if not (replace and key in patch)}, patch)
        if node_type:
            kept = {key: value for key, value in old.items() if not (key in SELECTORS and key in patch)}
            new = self._without_leftovers(node_type, node, new, patch)
            new = checked(Scope.of(node_type, {**node, "parameters": new}), new, kept)
            self.remarks += _remarks(Scope.of(node_type, {**node, "parameters": new}), node["name"], patch)
        node["parameters"] = new

    def _without_leftovers(self, node_type: NodeType, node: Json, new: Json, patch: Json) -> Json:
        """After a change of resource or operation, the parameters of the former one go."""
        if not set(SELECTORS) & set(patch) or not parameters_of(node):
            return new
        asked = {key: new[key] for key in SELECTORS if key in new and key in patch}
        new = new | checked(Scope.of(node_type, {**node, "parameters": new}), asked, {})
        scope = Scope.of(node_type, {**node, "parameters": new})
        offered = [o.get("value") for p in scope.applicable() if p["name"] == "operation" for o in p.get("options", ())]
        if "operation" not in patch and new.get("operation") not in offered:
            new = {key: value for key, value in new.items() if key != "operation"}
        former = {prop["name"] for prop in Scope.of(node_type, node).applicable()}
        gone = former - {prop["name"] for prop in scope.refilled(new).applicable()} - set(patch)
        return {key: value for key, value in new.items() if key not in gone}

    def _move_node(self, operation: Operation) -> None:
        node = self.workflow.node(operation.node or "")
        self._configure(node, operation)
        self.lines.append(_lt('Moved "%(name)s"', name=node["name"]))

    def _remove_node(self, operation: Operation) -> None:
        node = self.workflow.node(operation.node or "")
        self.workflow.remove(node)
        self.lines.append(_lt('Removed "%(name)s"', name=node["name"]))

    def _add_connection(self, operation: Operation) -> None:
        source, target = (self.workflow.node(name or "") for name in (operation.from_node, operation.to_node))
        outputs, inputs = facts_of(source, self.catalogue).outputs, facts_of(target, self.catalogue).inputs
        kinds = [port.type for port in outputs.ports]
        kind = operation.type or ("main" if "main" in kinds or not kinds else kinds[0])
        link = Link(source["name"], target["name"], kind, operation.from_output or 0, operation.to_input or 0)
        if fault := port_fault(link, outputs, inputs):
            raise N8nError(fault)
        rivals = [other for other in self.workflow.links if (*other[1:3], other[4]) == (*link[1:3], link[4])]
        if link in rivals:
            return
        port = dict(enumerate(inputs.of_type(kind))).get(link.to_input)
        if port and port.limit and len(rivals) >= port.limit:
            names = {"label": port.label, "target": link.to_node, "rival": rivals[0].from_node}
            raise N8nError(_lt('The %(label)s input of "%(target)s" is taken by "%(rival)s".', **names))
        self.workflow.connect(link)
        branches = outputs.of_type(kind)
        branch = f" ({branches[link.from_output].label})" if outputs.exact and len(branches) > 1 else ""
        names = {"origin": link.from_node, "branch": branch, "target": link.to_node}
        self.lines.append(_lt('Connected "%(origin)s"%(branch)s to "%(target)s"', **names))

    def _remove_connection(self, operation: Operation) -> None:
        """Ports that are left out match any. A link can outlive a node in an imported file."""
        links = self.workflow.links
        linked = {name for link in links for name in link[:2]}
        ends = (operation.from_node or "", operation.to_node or "")
        source, target = (name if name in linked else self.workflow.node(name)["name"] for name in ends)
        wanted = (source, target, operation.type, operation.from_output, operation.to_input)
        found = [
            link for link in links if all(part in (None, actual) for part, actual in zip(wanted, link, strict=True))
        ]
        if not found:
            leaving = (f"{link.to_node} ({link.type} {link.from_output})" for link in links if link.from_node == source)
            names = {"origin": source, "names": choices(target, leaving)}
            raise N8nError(_lt('There is no such connection. "%(origin)s" leads to: %(names)s', **names))
        for link in found:
            self.workflow.disconnect(link)
        self.lines.append(_lt('Disconnected "%(origin)s" from "%(target)s"', origin=source, target=target))

    def _tidy(self, _operation: Operation) -> None:
        Placement(Survey(self.workflow, self.catalogue)).tidy()
        self.lines.append(_lt("Tidied the layout"))


def _remarks(scope: Scope, node: str, patch: Json) -> Iterator[Text]:
    visible = {prop["name"] for prop in scope.visible()}
    applicable = {prop["name"]: prop for prop in scope.applicable()}
    for name, value in patch.items():
        names = {"name": name, "node": node}
        if name in applicable and name not in visible and value is not None:
            rule = json.dumps(other_conditions(applicable[name]))
            yield _lt('%(name)s of "%(node)s" has no effect yet. It applies: %(rule)s', rule=rule, **names)
        if any("{{" in text and "$" in text and not text.startswith("=") for text in strings(value)):
            yield _lt('%(name)s of "%(node)s" is plain text. An expression starts with "=".', **names)
