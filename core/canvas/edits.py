"""Applies operations to a workflow. The caller works on a copy, so a refused batch changes nothing."""

import itertools
import uuid
from collections.abc import Callable, Sequence

from ..flow import Json
from ..text import shorten
from ..translator import Text, _lt
from .errors import N8nError, choices
from .form_change import FormChange
from .issues import Survey, facts_of, port_fault
from .node_settings import SETTINGS, apply_settings
from .node_type import Catalogue, NodeType
from .operations import EditorOperation, Operation
from .parameter_edit import ParameterEdit, unmasked
from .placement import Placement
from .references import renamed
from .rewiring import Rewiring
from .visibility import Scope
from .workflow import Link, Workflow, is_name, parameters_of, version_of


class Batch:
    """``lines`` say what changed, and ``remarks`` what the caller may not have meant."""

    def __init__(self, workflow: Workflow, catalogue: Catalogue, suggest: Callable[[str], list[str]]) -> None:
        self.workflow, self.catalogue, self.suggest = workflow, catalogue, suggest
        self.lines: list[Text] = []
        self.remarks: list[Text] = []
        self.dropped: list[Link] = []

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
        self._rewire(node, before, getattr(operation, "change", None))
        old, new = parameters_of(before), parameters_of(node)
        changed = [key for key in {**old, **new} if old.get(key) != new.get(key)]
        changed += [key for key in {**before, **node} if key != "parameters" and before.get(key) != node.get(key)]
        if changed:
            self.lines.append(
                _lt('Changed %(keys)s of "%(name)s"', keys=shorten(", ".join(changed)), name=node["name"])
            )
        if operation.name is not None and operation.name != node["name"]:
            self._rename(node, self._free_name(operation.name))

    def _rewire(self, node: Json, before: Json, change: FormChange | None = None) -> None:
        rewiring = Rewiring(self.workflow, node, facts_of(before, self.catalogue), facts_of(node, self.catalogue))
        rules = [port for port in rewiring.before.outputs.ports if port.source]
        if change and rules:
            rewiring.rows = change.row_places(rules[0].source, len(rules))
        dropped, remarks = rewiring.follow_links()
        self.dropped += dropped
        self.remarks += [*remarks, *rewiring.follow_fallback(parameters_of(before))]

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
        if operation.notes and not isinstance(operation, EditorOperation):
            unmasked(operation.notes, None, None)  # refuses a note with a redacted part
        apply_settings(node, operation.model_dump(include=set(SETTINGS), exclude_none=True))
        edit = ParameterEdit(node, node_type)
        if change := getattr(operation, "change", None):
            shown = Scope.of(node_type, node).values if node_type else parameters_of(node)
            node["parameters"] = edit.replace(change.patch(shown))
        elif getattr(operation, "replace", False) and operation.parameters:
            node["parameters"] = edit.replace(operation.parameters)
        elif operation.parameters or operation.version:
            node["parameters"] = edit.merge(operation.parameters or {})
        self.remarks += edit.remarks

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
        if operation.type == "ai_tool":
            self._make_tool(source)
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
        names = {"origin": link.from_node, "target": link.to_node}
        if outputs.exact and len(branches) > 1:
            branch = branches[link.from_output].label
            self.lines.append(_lt('Connected "%(origin)s" (%(branch)s) to "%(target)s"', branch=branch, **names))
        else:
            self.lines.append(_lt('Connected "%(origin)s" to "%(target)s"', **names))

    def _make_tool(self, node: Json) -> None:
        """An app's node becomes its tool variant, unless it is at work as a step."""
        facts = facts_of(node, self.catalogue)
        tool = facts.node_type and facts.node_type.as_tool
        if not tool or facts.outputs.of_type("ai_tool") or version_of(node) not in tool.versions:
            return
        if any(node["name"] in link[:2] for link in self.workflow.links):
            names = {"name": node["name"], "type": tool.id}
            raise N8nError(_lt('"%(name)s" is a step of the workflow. For a tool, add a %(type)s node.', **names))
        node["type"] = tool.id
        self.lines.append(_lt('Made "%(name)s" a tool', name=node["name"]))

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
        if not found and any(link[:2] == (source, target) for link in self.dropped):
            return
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
