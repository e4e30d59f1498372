"""What a message keeps of the screen that it was asked on: enough to ask about the same rows again."""

from ..flow import Json
from .screen import Screen

_KEYS = (
    *("model", "record_id", "view_type", "action_id", "menu_id", "title", "dialog_model", "company_ids", "flags"),
    *("search_domain", "view_context", "facets", "group_by", "measures", "selected_ids", "all_selected"),
)
_IDENTITY = ("label", "model", "record_id", "search_domain", "company_ids", "selected_ids", "all_selected")


def place_of(screen: Screen, label: str) -> Json:
    """Without the unsaved edits, which are true for a moment only."""
    place = {key: getattr(screen, key) for key in _KEYS} | {"label": label}
    if screen.hidden_filter:
        place["hidden_filter"] = screen.hidden_filter
    return place


def as_context(place: Json) -> Json:
    """The ``context_data`` that leads back to a place."""
    context = {key: place.get(key) for key in _KEYS}
    context["allowed_company_ids"] = context.pop("company_ids")
    context |= dict.fromkeys(context.pop("flags") or (), True)
    if context["search_domain"] is None:
        # An unknown filter stays unknown. An absent one would stand for the action's default.
        context["search_domain"] = False
    return context


def for_retry(place: Json, context_data: object) -> Json:
    """The place that was asked about, with the edits of now if its form is still the open one."""
    context = as_context(place)
    if not isinstance(context_data, dict):
        return context
    if is_new_form(place) and context_data.get("model") == place["model"]:
        context["record_id"] = context_data.get("record_id")  # it may have been saved since
    if _record_of(context_data) == _record_of(context):
        context["unsaved"] = context_data.get("unsaved")
    return context


def is_new_form(place: Json) -> bool:
    return place.get("view_type") == "form" and not place.get("record_id")


def is_same(one: Json, other: Json) -> bool:
    return all((one.get(key) or None) == (other.get(key) or None) for key in _IDENTITY)


def _record_of(context: Json) -> tuple[object, str]:
    return context.get("model"), str(context.get("record_id") or "")
