"""What a step gives for a text field, made into the text to store."""

from typing import Any

from markupsafe import Markup

from odoo.tools import html_sanitize

from ....core.changes import rich_text
from ....core.changes.values import read_text
from ....core.flow import ToolError
from ....core.schema import FieldInfo
from ....core.text import shorten
from ...location.records.reader import plain_text
from .form import Form
from .gate import needs_form


def as_html(text: str) -> Markup:
    return html_sanitize(rich_text.to_html(text), sanitize_attributes=True, strip_style=True, strip_classes=True)


def edited_text(form: Form, field: FieldInfo, value: Any) -> str:
    current = str(form[field.name] or "") if field.name in form.view.fields else ""
    shown = _as_read(current) if field.type == "html" else current
    if isinstance(value, dict) and list(value) == ["add"]:
        return _appended(field, current, read_text(field.name, value["add"]))
    is_replacement = isinstance(value, dict) and value.keys() == {"replace", "with"}
    text = _replaced(field, shown, value) if is_replacement else read_text(field.name, value, shown)
    if text == shown:
        return current
    if field.type != "html":
        return text.strip() if field.type == "char" else text
    has_markup = not is_replacement and rich_text.is_html(text)
    wanted = _as_read(as_html(text)) if has_markup else text
    is_edit = is_replacement or not rich_text.is_rewritten(shown, wanted)
    if is_edit and (rich_text.is_rich(current) or not (has_markup or rich_text.adds_markdown(shown, text))):
        patched = rich_text.patch(current, shown, wanted)
        if rich_text.words(_as_read(patched)) == rich_text.words(wanted):
            return patched
        if rich_text.is_rich(current):
            reason = form.record.env._("SAM cannot make this edit and keep the layout of %s.", field.label)
            raise needs_form(form, reason)
    # The model was not shown the pictures, so it cannot have meant them to go.
    return str(as_html(text)) + rich_text.pictures(current)


def _as_read(html: str) -> str:
    """As the data tools give it."""
    return plain_text(html, len(html))


def _appended(field: FieldInfo, current: str, text: str) -> str:
    if field.type == "html":
        return current + str(as_html(text))
    if field.type == "char":
        return f"{current} {text}".strip()
    return f"{current}\n{text}" if current else text


def _replaced(field: FieldInfo, shown: str, value: dict) -> str:
    old, new = read_text(field.name, value["replace"]), read_text(field.name, value["with"] or "")
    if not old or old not in shown:
        raise ToolError(f"{field.name} does not hold {shorten(old, 60)!r}. Copy the words exactly.")
    return shown.replace(old, new)
