"""Which row of a new list is which of the old one. n8n gives most rows no id, and an edit may send a whole list."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from .visibility import lookup

NAME_KEYS = ("outputKey", "category", "name", "fieldId", "fieldLabel", "key")


def row_name(row: Any) -> str:
    if not isinstance(row, dict):
        return ""
    return next((str(row[key]) for key in NAME_KEYS if row.get(key)), "")


def _conditions(row: Any) -> list[Any]:
    """Those of a rule, or the row itself if it is one."""
    if lookup(row, "operator"):
        return [row]
    found = lookup(row, "conditions.conditions")
    return found if isinstance(found, list) else []


def _ids(row: Any) -> object:
    return lookup(row, "id") or [found for test in _conditions(row) if (found := lookup(test, "id"))]


def _content(row: Any) -> object:
    """What the row says, whatever it is called."""
    if tests := _conditions(row):
        return [[lookup(test, key) for key in ("leftValue", "operator.operation", "rightValue")] for test in tests]
    if isinstance(row, dict):
        return {key: value for key, value in row.items() if value and key not in (*NAME_KEYS, "renameOutput", "id")}
    return row


def _name_and_content(row: Any) -> object:
    return [row_name(row), _content(row)]


CLUES: tuple[Callable[[Any], object], ...] = (_name_and_content, row_name, _ids, _content)


def match_rows(old: list[Any], new: list[Any]) -> dict[int, int]:
    """The new place of each old row that is still there."""
    places: dict[int, int] = {}
    for clue in CLUES:
        taken = set(places.values())
        free: dict[str, list[int]] = {}
        for index, row in enumerate(new):
            if index not in taken and (found := clue(row)):
                free.setdefault(json.dumps(found, sort_keys=True), []).append(index)
        for index, row in enumerate(old):
            if index not in places and (twins := free.get(json.dumps(clue(row), sort_keys=True))):
                places[index] = twins.pop(0)
    return places | dict(_edited_in_place(old, new, places))


def _edited_in_place(old: list[Any], new: list[Any], places: dict[int, int]) -> Iterator[tuple[int, int]]:
    """Unknown rows, as many as before and after the same known row, are edited ones, unless named otherwise."""
    old_gaps = _gaps(len(old), places)
    new_gaps = _gaps(len(new), {place: place for place in places.values()})
    for anchor, before in old_gaps.items():
        after = new_gaps.get(anchor, [])
        if len(before) == len(after):
            for index, place in zip(before, after, strict=True):
                if not (row_name(old[index]) and row_name(new[place])):
                    yield index, place


def _gaps(count: int, known: dict[int, int]) -> dict[int, list[int]]:
    gaps: dict[int, list[int]] = {}
    anchor = -1
    for index in range(count):
        if index in known:
            anchor = known[index]
        else:
            gaps.setdefault(anchor, []).append(index)
    return gaps


def lost_rows(old: Any, new: Any, path: str = "") -> Iterator[tuple[str, list[str]]]:
    """Each list that has lost rows, with their names or numbers."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in (key for key in old if key in new):
            yield from lost_rows(old[key], new[key], f"{path}.{key}".lstrip("."))
    elif isinstance(old, list) and isinstance(new, list) and old != new:
        places = match_rows(old, new)
        lost = [(index, row) for index, row in enumerate(old) if index not in places and isinstance(row, dict)]
        if lost:
            yield path, [row_name(row) or f"#{index + 1}" for index, row in lost]
