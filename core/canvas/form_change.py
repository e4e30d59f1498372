"""One change in the editor's parameter form, which names a place and not a whole value."""

import copy
import json
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ..flow import Json
from ..translator import _lt
from .errors import N8nError
from .files import MAX_DEPTH
from .typed import constant
from .visibility import is_expression


class FormChange(BaseModel):
    """``path`` leads to a value, to the list to append to, or to the row that is removed or raised by one place.

    "expression" and "plain" convert what is stored by then, which the form may not show yet. Their ``value`` is the
    default: it serves if nothing is stored, or if an expression is no constant.
    """

    model_config = ConfigDict(extra="forbid")

    kind: Literal["set", "remove", "append", "raise", "expression", "plain"]
    path: list[str | int] = Field(min_length=1, max_length=MAX_DEPTH)
    value: Any = None

    def patch(self, shown: Json) -> Json:
        """The new top-level parameter. ``shown`` has the node's parameters, with their defaults."""
        name = str(self.path[0])
        root = {name: copy.deepcopy(shown.get(name))}
        holder: Any = root
        try:
            for key, following in zip(self.path, self.path[1:], strict=False):
                holder = _child(holder, key, list if isinstance(following, int) else dict)
            self._apply(holder, self.path[-1])
        except (IndexError, TypeError) as error:
            raise N8nError(_lt("That row is no longer there.")) from error
        return {name: root.get(name)}

    def _apply(self, holder: Any, key: Any) -> None:
        if self.kind == "set":
            holder[key] = self.value
        elif self.kind in ("expression", "plain"):
            holder[key] = self._converted(holder[key] if key in holder and holder[key] is not None else self.value)
        elif self.kind == "append":
            _child(holder, key, list).append(self.value)
        elif self.kind == "raise":
            holder.insert(max(key - 1, 0), holder.pop(key))
        elif isinstance(holder, list) or key in holder:
            del holder[key]

    def _converted(self, stored: Any) -> Any:
        if self.kind == "plain":
            return self.value if is_expression(constant(stored)) else constant(stored)
        return stored if is_expression(stored) else "={{ " + json.dumps(stored, ensure_ascii=False) + " }}"

    def row_places(self, rows_path: str, count: int) -> dict[int, int] | None:
        """Where each of the ``count`` rows of that list goes, unless this change replaces them all."""
        keys = rows_path.split(".")
        if self.kind != "append" and self.path == keys[: len(self.path)]:
            return None
        order = list(range(count))
        if self.path[:-1] == keys and self.kind in ("remove", "raise"):
            self._apply(order, self.path[-1])
        return {index: place for place, index in enumerate(order)}


def _child(holder: Any, key: Any, kind: type) -> Any:
    child = holder[key] if isinstance(holder, list) else holder.get(key)
    if not isinstance(child, kind):
        # A file may hold a single row where the form shows a list of one.
        child = holder[key] = [child] if kind is list and isinstance(child, dict) and child else kind()
    return child
