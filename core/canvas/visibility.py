"""Which of a node's properties apply, following n8n's ``displayOptions``."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ..flow import Json
from .node_type import TOOL_SUFFIX, NodeType, as_list
from .workflow import is_number, parameters_of, version_of

DECORATIONS = frozenset({"notice", "callout", "button", "curlImport", "credentials"})
SELECTORS = ("resource", "operation")
MAX_ROUNDS = 8

NUMBER_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "gte": operator.ge,
    "gt": operator.gt,
    "lte": operator.le,
    "lt": operator.lt,
    "between": lambda value, span: span["from"] <= value <= span["to"],
}
TEXT_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "includes": operator.contains,
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "regex": lambda value, pattern: re.search(pattern, value),
}


def is_expression(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("=")


def lookup(values: Any, path: str) -> Any:
    for key in path.split("."):
        values = values.get(key) if isinstance(values, dict) else None
    return values


@dataclass(frozen=True)
class Scope:
    """One level of a node's parameters, with defaults filled in. ``root`` is the top level."""

    properties: list[Json]
    values: Json
    version: float
    is_tool: bool
    root: Json | None = None

    @classmethod
    def of(cls, node_type: NodeType, node: Json) -> "Scope":
        properties = node_type.describe(version_of(node))["properties"]
        return cls(properties, {}, version_of(node), node_type.id.endswith(TOOL_SUFFIX)).refilled(parameters_of(node))

    def enter(self, properties: list[Json], given: Json) -> "Scope":
        return replace(self, properties=properties, root=self.root or self.values).refilled(given)

    def refilled(self, given: Json) -> "Scope":
        """Only a visible property has its default, and a default can reveal or hide others in turn."""
        scope = replace(self, values=dict(given))
        unset = [prop for prop in self.properties if prop["name"] not in given]
        for _round in range(MAX_ROUNDS):
            before, defaults = dict(scope.values), {}
            for prop in filter(scope.shows, unset):
                defaults[prop["name"]] = scope.values[prop["name"]] = prop.get("default")
            scope = replace(self, values=defaults | given)
            if scope.values == before:
                break
        return scope

    def as_run(self) -> "Scope":
        """n8n drops the values of hidden properties before it looks at a node, so those hide nothing in turn."""
        hidden = {prop["name"] for prop in self.properties if prop["name"] in self.values}
        hidden -= {prop["name"] for prop in self.properties if prop["name"] in hidden and self.shows(prop)}
        if not hidden:
            return self
        return self.refilled({name: value for name, value in self.values.items() if name not in hidden})

    def visible(self) -> list[Json]:
        """One property for each name that n8n's editor would show."""
        shown = (prop for prop in self.properties if prop["type"] not in DECORATIONS and self.shows(prop))
        return list({prop["name"]: prop for prop in shown}.values())

    def applicable(self) -> list[Json]:
        """The properties of this version, resource and operation, whatever other settings hide them."""
        return [prop for prop in self.properties if prop["type"] not in DECORATIONS and self.shows(prop, _is_selector)]

    def shows(self, prop: Json, counts: Callable[[str], bool] = bool) -> bool:
        options = prop.get("displayOptions", {})
        for key, wanted in options.get("show", {}).items():
            if counts(key):
                actual = self._actual(key)
                if any(map(is_expression, actual)):
                    return True
                if not _meets(wanted, actual):
                    return False
        hiding = ((wanted, self._actual(key)) for key, wanted in options.get("hide", {}).items() if counts(key))
        return not any(actual and _meets(wanted, actual) for wanted, actual in hiding)

    def _actual(self, key: str) -> list[Any]:
        if key.startswith("@"):
            return [{"@version": self.version, "@tool": self.is_tool}.get(key)]
        value = lookup(self.root or self.values, key[1:]) if key.startswith("/") else lookup(self.values, key)
        is_locator = isinstance(value, dict) and "mode" in value
        return as_list(value.get("value") if is_locator else value)


def _is_selector(key: str) -> bool:
    return key.startswith("@") or key.lstrip("/") in SELECTORS


def other_conditions(prop: Json) -> Json:
    """What must hold for an applicable property to be visible."""
    options = prop.get("displayOptions", {})
    found = {
        label: {key.lstrip("/"): wanted for key, wanted in options.get(kind, {}).items() if not _is_selector(key)}
        for kind, label in (("show", "when"), ("hide", "unless"))
    }
    return {label: conditions for label, conditions in found.items() if conditions}


def _meets(wanted: list[Any], actual: list[Any]) -> bool:
    for condition in wanted:
        if isinstance(condition, dict) and condition.get("_cnd"):
            test, target = next(iter(condition["_cnd"].items()))
            if all(_passes(test, value, target) for value in actual) if actual else test == "not":
                return True
        elif condition in actual:
            return True
    return False


def _passes(test: str, value: Any, target: Any) -> bool:
    if test in NUMBER_TESTS:
        return is_number(value) and bool(NUMBER_TESTS[test](value, target))
    if test in TEXT_TESTS:
        return isinstance(value, str) and bool(TEXT_TESTS[test](value, target))
    return {"eq": value == target, "not": value != target, "exists": value not in (None, "")}.get(test, False)
