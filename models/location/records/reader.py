import re
from collections.abc import Iterable, Sequence
from typing import Any

import pytz

from odoo.tools import html2plaintext

from ....core.chat.markdown import record_url
from ....core.flow import Json
from ....core.paths import Path, properties_of, resolve
from ....core.schema import TO_MANY, FieldInfo, ModelInfo
from ....core.secrets import strip_tokens
from ....core.text import shorten, to_json
from ....core.tools.deadline import checkpoint
from ....core.tools.hints import COMPANY_CURRENCY
from .access import Access
from .lists import head_of_list
from .properties import value_of

MAX_LISTED = 30
RESTRICTED = "[restricted]"
# A bare name says nothing about these, so a list of them is shown by its content, newest or most urgent first.
EXPANDED = {
    "mail.message": ("date", "author_id", "subtype_id", "body"),
    "mail.activity": ("date_deadline", "activity_type_id", "summary", "user_id", "note"),
}
MAX_EXPANDED = 8


class Reader:
    """Turns records into compact JSON, and keeps track of what it cut, of labels and of the names it gave out."""

    def __init__(self, access: Access, text_size: int) -> None:
        self.access = access
        self.text_size = text_size
        self.labels: dict[str, dict[str, str]] = {}
        self.units: dict[str, str] = {}
        self.cut: dict[str, str] = {}
        self.columns: dict[str, list[str]] = {}  # the lists to show as rows, and with which fields
        self._urls: dict[str, set[str]] = {}

    @property
    def links(self) -> dict[str, str]:
        return {name: next(iter(urls)) for name, urls in self._urls.items() if len(urls) == 1}

    def paths(self, model: ModelInfo, names: Iterable[str]) -> list[Path]:
        """The named paths, and the currency of each amount among them."""
        paths = [resolve(self.access.schema, model, name) for name in names]
        paths += [resolve(self.access.schema, model, path.currency) for path in paths if path.currency]
        return list({path.name: path for path in paths if path.name not in ("id", "display_name")}.values())

    def columns_for(self, model: str, paths: Sequence[Path]) -> list[str]:
        """What one query can fetch of these paths and of the records' names."""
        readable = self.access.schema(model)
        behind_name = self.access.env["ai.schema"]._columns_behind(model, "display_name")
        columns = [path.steps[0].name for path in paths if path.steps[0].stored and not path.is_many]
        return columns + [name for name in behind_name if readable and name in readable.fields]

    def rows(self, records: Any, paths: Sequence[Path], named: bool = True) -> list[Json]:
        records.fetch(self.columns_for(records._name, paths))
        return self.fetched_rows(records, paths, named)

    def fetched_rows(self, records: Any, paths: Sequence[Path], named: bool = True) -> list[Json]:
        """For what the user's own search has just fetched. To check rights again, Odoo would load every column."""
        rows: list[Json] = [{"id": r.id, "display_name": self.link(r)[1]} if named else {} for r in records]
        for path in paths:
            for row, holders in zip(rows, self.reach(records, path, MAX_LISTED), strict=True):
                values = [RESTRICTED if holder is None else self._read(holder, path) for holder in holders]
                row[path.name] = values if Path(path.steps[:-1]).is_many else next(iter(values), None)
        if any(path.currency_key == COMPANY_CURRENCY for path in paths):
            for row in rows:
                row[COMPANY_CURRENCY] = self.link(records.env.company.currency_id)
        return rows

    def reach(self, records: Any, path: Path, limit: int | None = None) -> list[list[Any]]:
        """For each record, the records that hold the path's last field; None for one that the user cannot read."""
        reached: list[list[Any]] = [[record] for record in records]
        for step in path.steps[:-1]:
            # An empty link stays in a list, so that the columns of one list line up.
            found = [[_targets(holder, step, limit) for holder in holders] for holders in reached]
            reached = [[t for targets, _total in lists for t in targets] for lists in found]
            longest = max((sum(total for _targets, total in lists) for lists in found), default=0)
            if limit and longest > limit:
                self.cut[path.name] = f"first {limit} of up to {longest}"
                reached = [holders[:limit] for holders in reached]
            ids = {target.id for targets in reached for target in targets if target}
            readable = set(self.access.readable(records.env[step.relation].browse(ids)).ids)
            reached = [[t if t is None or not t or t.id in readable else None for t in ts] for ts in reached]
        return reached

    def link(self, record: Any) -> list:
        name = self.access.name_of(record)
        if name and record._name != "res.currency":
            self._urls.setdefault(name, set()).add(record_url(record._name, record.id))
        return [record.id, name]

    def show(self, key: str, field: FieldInfo, value: Any) -> Any:
        if field.type == "boolean":
            return bool(value)
        if isinstance(value, float):
            if field.is_share:
                self.units[key] = "%"
            return round(value * 100 if field.is_fraction else value, 6)
        if not value and not (value == 0 and value is not False):
            return None
        if field.relation:
            return self.link(value)
        if field.type == "selection":
            self.labels.setdefault(key, {})[str(value)] = field.selection.get(str(value), str(value))
            return value
        if field.type == "datetime":
            return pytz.utc.localize(value).astimezone(self.access.env.tz).isoformat(" ", "seconds")
        return value if isinstance(value, int) else self._text(key, field, value)

    def extras(self) -> Json:
        extras = {"labels": self.labels, "units": self.units, "cut": self.cut}
        return {name: value for name, value in extras.items() if value}

    def _read(self, record: Any, path: Path) -> Any:
        checkpoint()
        field = path.field
        if not record:
            return None
        if field.is_property:
            return self._property(path.name, field, value_of(record, field))
        if field.type == "properties":
            return self._properties(record, field)
        if field.type in TO_MANY:
            return self._list(record, path)
        if field.type == "binary":
            self.cut[path.name] = "files and images are not shown"
            return "[file]" if record.with_context(bin_size=True)[field.name] else None
        if field.type == "reference":
            return self.show(path.name, field, record.read([field.name])[0][field.name])
        return self.show(path.name, field, record[field.name])

    def _property(self, key: str, field: FieldInfo, value: Any) -> Any:
        if field.type == "many2many" or isinstance(value, list):
            return [self.show(key, field, item) for item in value]
        return self.show(key, field, value)

    def _properties(self, record: Any, holder: FieldInfo) -> Json | None:
        """Those that are set, by label."""
        shown: Json = {}
        own = {f"{holder.name}.{name}" for name in record[holder.name]}
        for field in properties_of(self.access.schema, self.access.require(record._name), holder):
            value = field.name in own and value_of(record, field)
            if value and field.selection:
                keys = value if isinstance(value, list) else [value]
                shown[field.label] = ", ".join(field.selection.get(key) or str(key) for key in keys)
            elif value:
                shown[field.label] = self._property(field.name, field, value)
        return shown or None

    def _list(self, holder: Any, path: Path) -> list:
        model = self.access.schema(relation := str(path.field.relation))
        expanded = [name for name in EXPANDED.get(relation, ()) if model and name in model.fields]
        limit = MAX_EXPANDED if expanded else MAX_LISTED
        columns = self.columns.get(path.name)
        records, total = head_of_list(holder, path.field.name, limit)
        if total > limit:
            self.cut[path.name] = f"first {limit} of {total}"
        shown = self.access.readable(records)
        if model and expanded:
            return self.rows(shown, self.paths(model, expanded), named=False)
        if model and columns:
            return self.rows(shown, self.paths(model, columns))
        return [self.link(record) for record in shown]

    def _text(self, key: str, field: FieldInfo, value: Any) -> str | None:
        text = to_json(value) if isinstance(value, dict | list) else str(value)
        size = len(text)
        if field.type == "html":
            text = plain_text(text, self.text_size * 50)
        # Tokens go first: half of one would no longer be recognised.
        text = strip_tokens(text[: self.text_size * 2])
        if len(text) > self.text_size:
            self.cut[key] = f"text cut to {self.text_size} of {size} characters"
        return shorten(text, self.text_size) or None


def plain_text(html: str, size: int) -> str:
    """Odoo's conversion alone runs cells, items and blocks together."""
    html = re.sub(r"data:[\w/+.-]+;base64,[\w+/=]+", "", html)[:size]
    html = re.sub(r"</t[dh]>\s*(?=<t[dh]\b)", r" | \g<0>", html)
    html = re.sub(r"<li\b[^<>]*>", "<br>- ", html)
    html = re.sub(r"</?(?:div|h\d|ul|ol|table|tr|blockquote|pre)\b[^<>]*>", r"<br>\g<0>", html)
    lines = html2plaintext(html, include_references=False).splitlines()
    text = "\n".join(" ".join(line.split()) for line in lines if line.strip())
    # Odoo's editor puts a paragraph in each cell and item.
    return re.sub(r"(?m)(^-)\n|\s(\|)\s", lambda match: f"{match[1]} " if match[1] else " | ", text)


def _targets(holder: Any, step: FieldInfo, limit: int | None) -> tuple[list, int]:
    if holder is None or step.type not in TO_MANY:
        return [None if holder is None else value_of(holder, step)], 1
    if step.is_property:
        targets = list(value_of(holder, step))
        return targets, len(targets)
    head, total = head_of_list(holder, step.name, limit)
    return list(head), total
