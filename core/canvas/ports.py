"""A node's inputs and outputs. Where n8n computes them in JavaScript, the common nodes have rules here."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from ..flow import Json
from .node_type import LANGCHAIN, NodeType, as_list, as_rows
from .visibility import Scope, lookup
from .workflow import MAX_PORTS, is_number, version_of


@dataclass(frozen=True)
class Port:
    """Beside its number, a port can mean a ``row`` of the list at ``source``, or have a ``role`` after those."""

    type: str = "main"
    label: str = ""
    required: bool = False
    limit: int | None = None
    row: object = field(default=None, compare=False)
    source: str = ""
    role: str = ""


@dataclass(frozen=True)
class Side:
    """Ports are numbered for each type. Without ``exact`` the types are known, but not how many there are of each."""

    ports: tuple[Port, ...] = ()
    exact: bool = False
    most: int = MAX_PORTS  # of one type

    def of_type(self, kind: str) -> list[Port]:
        return [port for port in self.ports if port.type == kind]

    def numbered(self) -> list[tuple[int, Port]]:
        return [(sum(other.type == port.type for other in self.ports[:at]), port) for at, port in enumerate(self.ports)]

    def has(self, kind: str, index: int) -> bool:
        count = len(self.of_type(kind))
        return index < count if self.exact else index < self.most and bool(count or not self.ports)


def _single(kind: str, label: str, required: bool = True) -> Port:
    return Port(f"ai_{kind}", label, required, 1)


MAIN = Port()
MODEL, FALLBACK = _single("languageModel", "Model"), _single("languageModel", "Fallback Model")
PARSER, MEMORY = _single("outputParser", "Output Parser", False), _single("memory", "Memory", False)
TOOLS = Port("ai_tool", "Tools")


def _named(labels: Iterable[Any]) -> list[Port]:
    return [Port(label=str(label)) for label in labels]


def _values(values: Iterable[Any]) -> list[Port]:
    return [Port(label=str(value), row=str(value)) for value in values]


def _branches(values: Json, source: str, key: str) -> list[Port]:
    rows = enumerate(as_rows(lookup(values, source)))
    return [Port(label=str(row.get(key) or index), row=row, source=source) for index, row in rows]


def _count(value: Any) -> range:
    return range(int(min(value, MAX_PORTS)) if is_number(value) else 2)


def _chain(values: Json, *more: Port) -> list[Port]:
    fallback = [FALLBACK] if values.get("needsFallback") is True else []
    return [MODEL, *fallback, *more, *([] if values.get("hasOutputParser") is False else [PARSER])]


def _switch(values: Json, version: float) -> list[Port] | None:
    if values.get("mode") == "expression":
        count = values.get("numberOutputs" if version >= 3 else "outputsAmount")
        return _named(_count(count)) if is_number(count) else None
    ports = _branches(values, "rules.values" if version >= 3 else "rules.rules", "outputKey")
    if lookup(values, "options.fallbackOutput") == "extra":
        ports.append(Port(label=str(lookup(values, "options.renameFallbackOutput") or "Fallback"), role="fallback"))
    return ports


def _classifier(values: Json, _version: float) -> list[Port]:
    ports = _branches(values, "categories.categories", "category")
    if lookup(values, "options.fallback") == "other":
        ports.append(Port(label="Other", role="fallback"))
    return ports


def _sentiments(values: Json, _version: float) -> list[Port]:
    return _values(map(str.strip, str(lookup(values, "options.categories") or "Positive,Neutral,Negative").split(",")))


def _two_ways(operation: str, *labels: str) -> "Rule":
    return lambda values, _version: _named(labels) if values.get("operation", "classify") == operation else [MAIN]


def _store_inputs(values: Json, _version: float) -> list[Port]:
    mode = values.get("mode")
    ports = [_single("embedding", "Embedding")]
    ports += [_single("reranker", "Reranker")] * bool(values.get("useReranker") and mode not in ("insert", "update"))
    return (
        ports + [MAIN] * (mode in ("insert", "load", "update")) + [_single("document", "Document")] * (mode == "insert")
    )


def _store_outputs(values: Json, _version: float) -> list[Port]:
    return [Port({"retrieve": "ai_vectorStore", "retrieve-as-tool": "ai_tool"}.get(str(values.get("mode")), "main"))]


def _chat_inputs(values: Json, _version: float) -> list[Port]:
    return [_single("memory", "Memory")] * (lookup(values, "options.loadPreviousSession") == "memory")


def _loader_inputs(values: Json, version: float) -> list[Port]:
    return [_single("textSplitter", "Text Splitter")] * (version < 1.1 or values.get("textSplittingMode") == "custom")


def _responses(values: Json, version: float) -> list[Port]:
    both = version == 1.3 or (version >= 1.4 and values.get("enableResponseOutput"))
    return _named(["Input Data", "Response"]) if both else [MAIN]


Rule = Callable[[Json, float], list[Port] | None]
RULES: dict[tuple[str, str], Rule] = {
    ("merge", "inputs"): lambda values, _v: _named(f"Input {n + 1}" for n in _count(values.get("numberInputs"))),
    ("modelSelector", "inputs"): lambda values, _v: [MODEL for _n in _count(values.get("numberInputs"))],
    ("agent", "inputs"): lambda values, version: [MAIN, *_chain(values, MEMORY, TOOLS)] if version >= 2 else None,
    ("agentTool", "inputs"): lambda values, _v: _chain(values, MEMORY, TOOLS),
    ("chainLlm", "inputs"): lambda values, _v: [MAIN, *_chain(values)],
    ("chatTrigger", "inputs"): _chat_inputs,
    ("documentDefaultDataLoader", "inputs"): _loader_inputs,
    ("outputParserStructured", "inputs"): lambda values, _v: [MODEL] * bool(values.get("autoFix")),
    ("vectorStore", "inputs"): _store_inputs,
    ("vectorStore", "outputs"): _store_outputs,
    ("switch", "outputs"): _switch,
    ("webhook", "outputs"): lambda values, _v: _values(as_list(values.get("httpMethod"))),
    ("guardrails", "outputs"): _two_ways("classify", "Pass", "Fail"),
    ("evaluation", "outputs"): _two_ways("checkIfEvaluating", "Evaluation", "Normal"),
    ("respondToWebhook", "outputs"): _responses,
    ("textClassifier", "outputs"): _classifier,
    ("sentimentAnalysis", "outputs"): _sentiments,
}


def sides(node_type: NodeType, node: Json, scope: Scope) -> tuple[Side, Side]:
    inputs, outputs = (_side(node_type, key, scope) for key in ("inputs", "outputs"))
    if node.get("onError") == "continueErrorOutput" and node_type.describe(version_of(node)).get("outputs"):
        outputs = Side((*outputs.ports, Port(label="Error", role="error")), outputs.exact)
    return inputs, outputs


def _side(node_type: NodeType, key: str, scope: Scope) -> Side:
    description = node_type.describe(scope.version)
    declared = description.get(key, [])
    if isinstance(declared, list):
        names = dict(enumerate(description.get(f"{key[:-1]}Names") or ()))
        return Side(tuple(_declared(port, names.get(index, "")) for index, port in enumerate(declared)), True)
    name = re.sub(r"^vectorStore.*", "vectorStore", node_type.id.rpartition(".")[2])
    rule = RULES.get((name, key))
    ports = rule(scope.values, scope.version) if rule else None
    if ports is not None:
        return Side(tuple(ports[:MAX_PORTS]), True)
    mentioned = dict.fromkeys(re.findall(r"""['"](main|ai_\w+)['"]""", declared))
    if key == "inputs" and node_type.is_trigger:
        mentioned.pop("main", None)
    # Those of n8n's own types that take several inputs of one kind all have a rule, but for its LangChain Code.
    has_single_inputs = key == "inputs" and node_type.id.startswith(LANGCHAIN) and name != "code"
    return Side(tuple(Port(kind, type_label(kind)) for kind in mentioned), most=1 if has_single_inputs else MAX_PORTS)


def _declared(port: str | Json, name: str) -> Port:
    spec: Json = {"type": port} if isinstance(port, str) else port
    label = spec.get("displayName") or name or type_label(spec["type"])
    return Port(spec["type"], label, bool(spec.get("required")), spec.get("maxConnections"))


def type_label(kind: str) -> str:
    return (
        "" if kind == "main" else re.sub(r"(?=[A-Z])", " ", kind.removeprefix("ai_").replace("languageM", "m")).title()
    )
