"""``context_data``, which is untrusted: a value of the wrong type counts as absent."""

from ..flow import Json
from ..text import shorten, storable
from .url import Route, parse_url, to_id

MAX_LABELS = 20
MAX_UNSAVED_FIELDS = 200
MAX_VIEW_CONTEXT_KEYS = 50
_SESSION_KEYS = ("uid", "lang", "tz", "allowed_company_ids", "params", "bin_size")


class ClientState:
    def __init__(self, context_data: object) -> None:
        data = context_data if isinstance(context_data, dict) else {}
        action = data.get("action_id") or data.get("action")
        url = data.get("url")
        self.flags = frozenset(key for key, value in data.items() if value in (True, "1", "true", "True"))
        self.data = data  # for the keys that a feature adds
        self.model = _text(data.get("model"))
        self.record_id = to_id(data.get("record_id"))
        self.view_type = _text(data.get("view_type"))
        self.action = to_id(action) or _text(action)
        self.title = _text(data.get("title"))
        self.active_id = to_id(data.get("active_id"))
        self.menu_id = to_id(data.get("menu_id"))
        self.route = parse_url(storable(url)) if isinstance(url, str) else Route()
        self.search_domain = data.get("search_domain")
        self.view_context = view_context(data.get("view_context"))
        self.facets = _labels(data.get("facets"))
        self.group_by = _labels(data.get("group_by"))
        self.measures = _labels(data.get("measures"))
        self.selected_ids = _ids(data.get("selected_ids"))
        self.all_selected = data.get("all_selected") is True
        self.unsaved = _mapping(data.get("unsaved"), MAX_UNSAVED_FIELDS)
        self.dialog_model = _text(data.get("dialog_model"))
        self.company_ids = _ids(data.get("allowed_company_ids"))


def view_context(context: object) -> Json:
    """The keys that can change which rows and values a view shows, such as ``active_test`` or a warehouse."""
    return {
        key: value
        for key, value in _mapping(context, MAX_VIEW_CONTEXT_KEYS).items()
        if key not in _SESSION_KEYS
        and not key.startswith(("_", "search_default_", "searchpanel_default_", "group_by", "pivot_", "graph_"))
        and not key.endswith("_view_ref")
        and (isinstance(value, bool | int) or value == _text(value) or value == _ids(value)[:MAX_LABELS])
    }


def _text(value: object) -> str | None:
    return shorten(storable(value), 200) if isinstance(value, str) and value else None


def _labels(value: object) -> list[str]:
    values = value if isinstance(value, list | tuple) else [value]
    return [text for item in values[:MAX_LABELS] if (text := _text(item))]


def _ids(value: object) -> list[int]:
    values = value if isinstance(value, list | tuple) else [value]
    return list(dict.fromkeys(filter(None, map(to_id, values))))


def _mapping(value: object, size: int) -> Json:
    items = list(value.items())[:size] if isinstance(value, dict) else []
    return {key: item for key, item in items if isinstance(key, str)}
