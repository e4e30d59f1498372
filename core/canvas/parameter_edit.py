"""A node's parameters after an edit, as n8n's own editor would store them."""

import json
from collections.abc import Iterator
from typing import Any

from ..flow import Json
from ..text import shorten
from ..translator import Text, _lt
from .errors import N8nError
from .files import check_depth, strings
from .filters import synced
from .node_type import NodeType
from .rows import lost_rows
from .secrets import CUT, REDACTED, masked, scrub
from .values import checked, merged
from .visibility import SELECTORS, Scope, other_conditions
from .workflow import parameters_of


class ParameterEdit:
    """``remarks`` say what the caller may not have meant."""

    def __init__(self, node: Json, node_type: NodeType | None) -> None:
        self.node, self.node_type, self.old = node, node_type, parameters_of(node)
        self.remarks: list[Text] = []

    def merge(self, patch: Json) -> Json:
        """For a model, which has seen secrets masked and may take a list for one that merges."""
        check_depth(patch)
        passwords = self.node_type.password_names if self.node_type else frozenset()
        patch = unmasked(patch, self.old, masked(self.old, passwords))
        new = self._finished(merged(self.old, patch), patch)
        for path, names in lost_rows(self.old, new):
            lost = {"path": shorten(path), "node": self.node["name"], "rows": shorten(scrub(", ".join(names)), 300)}
            self.remarks.append(
                _lt('%(path)s of "%(node)s" lost these rows: %(rows)s. A list is replaced whole.', **lost)
            )
        return new

    def replace(self, patch: Json) -> Json:
        """For the editor, which sends real and whole top-level values."""
        check_depth(patch)
        untouched = {key: value for key, value in self.old.items() if key not in patch}
        return self._finished(merged(untouched, patch), patch)

    def _finished(self, new: Json, patch: Json) -> Json:
        if not self.node_type:
            return new
        kept = {key: value for key, value in self.old.items() if not (key in SELECTORS and key in patch)}
        new = self._without_leftovers(new, patch)
        new = checked(self._scope(new), new, kept)
        new = self._refitted(new, patch)
        scope = self._scope(new)
        self.remarks += _remarks(scope, self.node["name"], patch)
        return synced(scope, new, self.old)

    def _scope(self, parameters: Json) -> Scope:
        assert self.node_type
        return Scope.of(self.node_type, {**self.node, "parameters": parameters})

    def _without_leftovers(self, new: Json, patch: Json) -> Json:
        """After a change of resource or operation, the parameters of the former one go."""
        if not set(SELECTORS) & set(patch) or not self.old:
            return new
        asked = {key: new[key] for key in SELECTORS if key in new and key in patch}
        new = new | checked(self._scope(new), asked, {})
        scope = self._scope(new)
        offered = [o.get("value") for p in scope.applicable() if p["name"] == "operation" for o in p.get("options", ())]
        if "operation" not in patch and new.get("operation") not in offered:
            new = {key: value for key, value in new.items() if key != "operation"}
        former = {prop["name"] for prop in self._scope(self.old).applicable()}
        gone = former - {prop["name"] for prop in scope.refilled(new).applicable()} - set(patch)
        return {key: value for key, value in new.items() if key not in gone}

    def _refitted(self, new: Json, patch: Json) -> Json:
        """An edit can give a name another type, as when a Webhook's one method becomes several."""
        former = {prop["name"]: prop["type"] for prop in self._scope(self.old).visible()}
        scope, result = self._scope(new), dict(new)
        for prop in scope.visible():
            name = prop["name"]
            if name not in new or name in patch or former.get(name) == prop["type"]:
                continue
            if name not in former and sum(other["name"] == name for other in scope.properties) == 1:
                continue
            try:
                result |= checked(scope, {name: new[name]}, {})
            except N8nError:
                del result[name]
                names = {"name": name, "node": self.node["name"]}
                self.remarks.append(_lt('%(name)s of "%(node)s" no longer fitted, and was reset.', **names))
        return result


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


def unmasked(new: Any, old: Any, shown: Any) -> Any:
    """``new``, where each part that merely repeats what was ``shown`` of ``old`` has its real value again."""
    if not any(REDACTED in text or CUT in text for text in strings(new)):
        return new
    if new == shown:
        return old
    if isinstance(new, dict):
        old, shown = (old, shown) if isinstance(old, dict) else ({}, {})
        return {key: unmasked(item, old.get(key), shown.get(key)) for key, item in new.items()}
    if isinstance(new, list):
        pairs = list(zip(old, shown, strict=True)) if isinstance(old, list) else []
        return [unmasked(item, *_take_counterpart(item, pairs)) for item in new]
    raise N8nError(
        _lt(
            "A value holds a redacted or cut part, which cannot be written. "
            "Leave that parameter as it is, or ask the user to change it in the editor."
        )
    )


def _take_counterpart(item: Any, pairs: list[tuple[Any, Any]]) -> tuple[Any, Any]:
    """Rows are matched by content or name, never by place: a secret must not move to another row."""
    name = item.get("name") if isinstance(item, dict) else None
    same = [pair for pair in pairs if pair[1] == item]
    same += [pair for pair in pairs if name and isinstance(pair[1], dict) and pair[1].get("name") == name]
    return pairs.pop(pairs.index(same[0])) if same else (None, None)
