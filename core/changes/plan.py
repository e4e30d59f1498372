"""A proposal whose later steps need what its earlier ones do, and so can be previewed only when their turn comes."""

from collections.abc import Iterator
from typing import Any, TypedDict

from ..flow import Json
from .preview import Deed

EDITS = ("create", "update", "button")


class LaterStep(TypedDict):
    """A step that has not had its turn, as the card shows it: with the values that it was given, and no others."""

    number: int
    label: str
    names: list[str]  # of its records
    deeds: list[Deed]


class Plan(TypedDict):
    later: list[LaterStep]
    made: dict[str, dict[str, list[int]]]  # by the number of a step with a button: the ids that it created, by model
    refused: list[str]  # the keys of the records that a step left out
    named: list[int | str]  # the outsiders whom the card named for the later steps that have had their turn
    error: str  # why a step could not be previewed, in words for the model


def step_of(value: Any) -> int | None:
    """The number in ``{"step": 2}``."""
    is_reference = isinstance(value, dict) and value.keys() == {"step"} and str(value["step"]).isdecimal()
    return int(value["step"]) if is_reference else None


def references(value: Any) -> Iterator[int]:
    if (number := step_of(value)) is not None:
        yield number
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from references(item)


def field_names(value: Any) -> Iterator[str]:
    """At any depth."""
    if isinstance(value, dict):
        yield from value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from field_names(item)


def values_of(step: Json, key: str) -> Json:
    """What a stored step gives one record. ``each`` holds the rows of an analysis, and the user's own edits."""
    return step["values"] | step.get("each", {}).get(record_key(key), {})


def record_key(key: str) -> str:
    """A later step puts its number before the key of a record, which may be on the card already."""
    return key.rpartition(":")[2]


def first_later(steps: list[Json]) -> int:
    """The index of the first step that cannot be previewed now. All that follow wait too, to keep their order."""
    referred = {number for step in steps for number in _needs(step)}
    for index, step in enumerate(steps):
        earlier = steps[:index]
        pressed = [other for other in earlier if other["op"] == "button"]
        if _needs(step) or _follows_a_button(step, pressed) or _mixes_with_a_message(step, earlier):
            return index
        # What a button has created is told from the database, so no other may be pressed with it.
        numbers = {number for number, one in enumerate(steps[: index + 1], 1) if one["op"] == "button"}
        if step["op"] == "button" and pressed and referred & numbers:
            return index
    return len(steps)


def _needs(step: Json) -> set[int]:
    return {*references(step["values"]), *filter(None, [step.get("source")])}


def _follows_a_button(step: Json, pressed: list[Json]) -> bool:
    """A button changes its own records, and often those of other kinds: a delivery makes its order ready to bill."""
    if step["op"] not in EDITS:
        return False
    return any(other["model"] != step["model"] or set(other["keys"]) & set(step["keys"]) for other in pressed)


def _mixes_with_a_message(step: Json, earlier: list[Json]) -> bool:
    """An edit may change who gets a message, and a message may speak of an edit that then fails."""
    operations = {one["op"] for one in (*earlier, step)}
    return "message" in operations and not operations.isdisjoint(EDITS)
