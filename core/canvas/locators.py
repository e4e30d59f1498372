"""Resource locators: a document, channel or table, given by its id, its URL or its name."""

import re
from typing import Any

from ..flow import Json
from .visibility import Scope, is_expression


def modes_of(prop: Json) -> list[str]:
    return [mode["name"] for mode in prop.get("modes", ())] or ["list", "id"]


def likely_mode(scope: Scope, prop: Json, value: Any) -> str:
    """For a value that comes without a mode: the first in which n8n would accept it."""
    modes = modes_of(prop)
    if not value:
        return modes[0]
    guesses = ["url"] if str(value).startswith("http") else ["id", "name"]
    possible = [mode for mode in guesses if mode in modes] or modes
    return next((mode for mode in possible if is_accepted(scope, prop, {"mode": mode, "value": value})), possible[0])


def is_accepted(scope: Scope, prop: Json, locator: Json) -> bool:
    """n8n also holds a locator to the rules of each option of the same name, even in a collection that is hidden."""
    collections = (other for other in scope.properties if other["type"] == "collection")
    twins = [option for other in collections for option in other.get("options", ()) if option["name"] == prop["name"]]
    return all(_fits_mode(one, locator) for one in (prop, *filter(scope.shows, twins)))


def _fits_mode(prop: Json, locator: Json) -> bool:
    text = str(locator.get("value") or "")
    if is_expression(text) or len(text) > 500:
        return True
    modes = (mode for mode in prop.get("modes", ()) if mode.get("name") == locator.get("mode"))
    rules = (rule for mode in modes for rule in mode.get("validation", ()) if rule.get("type") == "regex")
    try:
        return all(re.match(f"^{rule['properties']['regex']}$", text) for rule in rules)
    except re.error:  # JavaScript's syntax is not quite Python's
        return True
