"""``context_data``, which is untrusted: a value of the wrong type counts as absent."""

from dataclasses import dataclass
from typing import Any

from ..flow import Json
from ..text import shorten, storable
from .url import Route, parse_url, to_id

MAX_LABELS = 20
MAX_UNSAVED_FIELDS = 200
MAX_VIEW_CONTEXT_KEYS = 50
_SESSION_KEYS = ("uid", "lang", "tz", "allowed_company_ids", "params", "bin_size")


@dataclass(frozen=True)
class ClientState:
    flags: frozenset[str]
    node_id: int | None
    canvas_id: int | None
    model: str | None
    record_id: int | None
    view_type: str | None
    action: int | str | None
    title: str | None
    active_id: int | None
    menu_id: int | None
    route: Route
    search_domain: Any
    view_context: Json
    facets: list[str]
    group_by: list[str]
    measures: list[str]
    selected_ids: list[int]
    all_selected: bool
    unsaved: Json
    dialog_model: str | None
    company_ids: list[int]


def parse_state(context_data: Any) -> ClientState:
    data = context_data if isinstance(context_data, dict) else {}
    action = data.get("action_id") or data.get("action")
    url = data.get("url")
    return ClientState(
        flags=frozenset(key for key, value in data.items() if value in (True, "1", "true", "True")),
        node_id=to_id(data.get("node_id")),
        canvas_id=to_id(data.get("canvas_id")) or to_id(data.get("workflow_id")),
        model=_text(data.get("model")),
        record_id=to_id(data.get("record_id")),
        view_type=_text(data.get("view_type")),
        action=to_id(action) or _text(action),
        title=_text(data.get("title")),
        active_id=to_id(data.get("active_id")),
        menu_id=to_id(data.get("menu_id")),
        route=parse_url(storable(url)) if isinstance(url, str) else Route(),
        search_domain=data.get("search_domain"),
        view_context=view_context(data.get("view_context")),
        facets=_labels(data.get("facets")),
        group_by=_labels(data.get("group_by")),
        measures=_labels(data.get("measures")),
        selected_ids=_ids(data.get("selected_ids")),
        all_selected=data.get("all_selected") is True,
        unsaved=_mapping(data.get("unsaved"), MAX_UNSAVED_FIELDS),
        dialog_model=_text(data.get("dialog_model")),
        company_ids=_ids(data.get("allowed_company_ids")),
    )


def view_context(context: Any) -> Json:
    """The keys that can change which rows and values a view shows, such as ``active_test`` or a warehouse."""
    return {
        key: value
        for key, value in _mapping(context, MAX_VIEW_CONTEXT_KEYS).items()
        if key not in _SESSION_KEYS
        and not key.startswith(("_", "search_default_", "searchpanel_default_", "group_by", "pivot_", "graph_"))
        and not key.endswith("_view_ref")
        and (isinstance(value, bool | int) or value == _text(value) or value == _ids(value)[:MAX_LABELS])
    }


def _text(value: Any) -> str | None:
    return shorten(storable(value), 200) if isinstance(value, str) and value else None


def _labels(value: Any) -> list[str]:
    values = value if isinstance(value, list | tuple) else [value]
    return [text for item in values[:MAX_LABELS] if (text := _text(item))]


def _ids(value: Any) -> list[int]:
    values = value if isinstance(value, list | tuple) else [value]
    return list(dict.fromkeys(filter(None, map(to_id, values))))


def _mapping(value: Any, size: int) -> Json:
    items = list(value.items())[:size] if isinstance(value, dict) else []
    return {key: item for key, item in items if isinstance(key, str)}
