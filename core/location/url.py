"""Odoo's URL grammar, as the web client's router reads it."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

MAX_URL_LENGTH = 8000
MAX_ID = 2**31 - 1


@dataclass(frozen=True)
class Route:
    """The last breadcrumb, which is the screen. ``first_action`` tells the app."""

    action: int | str | None = None
    model: str | None = None
    record_id: int | None = None
    active_id: int | None = None
    view_type: str | None = None
    menu_id: int | None = None
    first_action: int | str | None = None


def to_id(value: Any) -> int | None:
    if isinstance(value, str) and _is_number(value.strip()) and len(value) < 12:
        value = int(value)
    return value if type(value) is int and 0 < value <= MAX_ID else None


def parse_url(url: str) -> Route:
    try:
        parts = urlsplit(url.strip() if len(url) <= MAX_URL_LENGTH else "")
    except ValueError:
        return Route()
    query = dict(parse_qsl(parts.query))
    segments = [unquote(segment) for segment in parts.path.split("/") if segment]
    if segments == ["mail", "view"]:
        return _from_keys({"model": query.get("model", ""), "id": query.get("res_id", "")})
    if segments in (["web"], ["odoo"]):
        return _from_keys(query | dict(parse_qsl(parts.fragment)))
    if segments[:1] in (["odoo"], ["scoped_app"]):
        return _from_path(segments[1:], query)
    return Route()


def _from_keys(keys: dict[str, str]) -> Route:
    record = keys.get("id") or keys.get("resId")
    action = to_id(keys.get("action")) or keys.get("action") or None
    return Route(
        action=action,
        model=keys.get("model") or None,
        record_id=to_id(record),
        active_id=to_id(keys.get("active_id")),
        view_type="form" if record else keys.get("view_type"),
        menu_id=to_id(keys.get("menu_id")),
        first_action=action,
    )


def _from_path(segments: list[str], query: dict[str, str]) -> Route:
    crumbs = [index for index, segment in enumerate(segments) if not _is_number(segment) and segment != "new"]
    if not crumbs:
        return _from_keys(query)
    last = crumbs[-1]
    before = segments[last - 1] if last else query.get("active_id")
    after = segments[last + 1] if last + 1 < len(segments) else None
    action, model = _read_crumb(segments[last])
    return Route(
        action=action,
        model=model,
        record_id=to_id(after),
        active_id=to_id(before),
        view_type="form" if after else query.get("view_type"),
        menu_id=to_id(query.get("menu_id")),
        first_action=_read_crumb(segments[crumbs[0]])[0],
    )


def _read_crumb(segment: str) -> tuple[int | str | None, str | None]:
    if segment.startswith("action-"):
        reference = segment.removeprefix("action-")
        return to_id(reference) or reference, None
    if segment.startswith("m-") or "." in segment:
        return None, segment.removeprefix("m-")
    return segment, None


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit()
