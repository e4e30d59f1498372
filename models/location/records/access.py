import re
from collections.abc import Collection
from datetime import datetime
from typing import Any

import pytz

from odoo.fields import Domain
from odoo.tools.date_utils import parse_date

from ....core.flow import ToolError
from ....core.paths import Path, nearest
from ....core.schema import FieldInfo, ModelInfo
from ....core.secrets import strip_tokens
from ....core.text import shorten
from .properties import read_definitions

MAX_NAME_LENGTH = 120
DATE_HELP = 'Use "2026-01-31", "2026-01-31 14:00", "today", or "today -7d" with d, w, m (months) or y.'


class Access:
    """The records that one call may reach: what the user can read, less secrets and exclusions, within ``only``."""

    def __init__(self, env: Any, only: Collection[str] | None = None, saved_filters: dict | None = None) -> None:
        self.env = env
        self.only = only
        self.saved_filters = {} if saved_filters is None else saved_filters  # the calls of a turn share them
        self._described: dict[str, ModelInfo | None] = {}

    def schema(self, model: str) -> ModelInfo | None:
        """``model`` may also be "<model>:<properties field>", whose fields are the entries that users defined."""
        if model not in self._described and ":" in model:
            self._described[model] = self._properties(*model.split(":", 1))
        if model not in self._described:
            in_reach = self.only is None or model in self.only
            info = self.env["ai.schema"]._describe(model) if in_reach else None
            # Wizards hold passwords and one-time links on their way to somewhere else.
            self._described[model] = info if info and not self.env[model]._transient else None
        return self._described[model]

    def _properties(self, model: str, name: str) -> ModelInfo | None:
        owner = self.schema(model)
        if not owner or name not in owner.fields or owner.fields[name].type != "properties":
            return None
        entries = {entry.name: entry for entry in read_definitions(self.env[model], name)}
        return ModelInfo(model, owner.fields[name].label, entries)

    def require(self, model: str) -> ModelInfo:
        if ":" not in model and (info := self.schema(model := model.strip())):
            return info
        if self.only is not None:
            raise ToolError(f"Access refused: on this screen only records of {', '.join(self.only)} can be read.")
        raise no_such_model(self.env, model)

    def hidden_documents(self, model: ModelInfo) -> Domain:
        """Leaves out the messages, activities and attachments of denied models, and menus that the user has not."""
        if model.name == "ir.ui.menu":
            return Domain("id", "in", [id_ for id_ in self.env[model.name].load_menus(False) if id_ != "root"])
        # As in Odoo, a search leaves out the attachments behind file fields.
        loose = Domain("res_field", "=", False) if model.name == "ir.attachment" else Domain.TRUE
        return self.open_documents(model.name) & loose

    def open_documents(self, model: str) -> Domain:
        """What a link may lead to: no message, activity or file of a denied model, and no file of a hidden field."""
        return self.env["ai.schema"]._open_documents(model)

    def readable(self, records: Any) -> Any:
        """Those that the user can read, less hidden documents."""
        return self.without_hidden(records._filtered_access("read"))

    def without_hidden(self, records: Any) -> Any:
        if (domain := self.open_documents(records._name)).is_true():
            return records
        # sudo: only to look at what they belong to
        return records.sudo().filtered_domain(domain).with_env(records.env)

    def guarded(self, model: str, domain: Domain) -> Domain:
        """The same filter, but no condition looks through a link into a hidden document."""

        def guard(condition: Any) -> Domain:
            name, _dot, rest = condition.field_expr.partition(".")
            link = self.env[model]._fields.get(name)
            if not link or not link.relational or not (rest or condition.operator in ("any", "not any")):
                return condition
            inner = Domain(rest, condition.operator, condition.value) if rest else Domain(condition.value)
            kept = self.guarded(link.comodel_name, inner)
            if link.type != "one2many":  # a record's own messages are as open as the record
                kept &= self.open_documents(link.comodel_name)
            return condition if kept == inner else Domain(name, "any" if rest else condition.operator, kept)

        return domain.map_conditions(guard)

    def by_name_alone(self, path: Path, condition: Any) -> Domain | None:
        """Odoo matches text against a link by several fields. If one is hidden, this takes the condition's place."""
        relation = path.field.relation
        if not relation or self.env["ai.schema"]._may_show(relation, "display_name"):
            return None
        name = self.env[relation]._rec_name or "display_name"
        if condition.operator.startswith("not "):
            return Domain(path.name, "not any", Domain(name, condition.operator.removeprefix("not "), condition.value))
        return Domain(f"{path.name}.{name}", condition.operator, condition.value)

    def name_of(self, record: Any) -> str | None:
        if (self.only is not None and record._name not in self.only) or not self.without_hidden(record):
            return None
        schema = self.env["ai.schema"]
        shown = [name for name in ("display_name", record._rec_name) if name and schema._may_show(record._name, name)]
        # sudo: like read(), a link shows the name of its target even if the user cannot open it
        name = record.sudo()[shown[0]] if shown else None
        return shorten(strip_tokens(name), MAX_NAME_LENGTH) if name and isinstance(name, str) else None

    def read_moment(self, field: FieldInfo, text: str) -> str:
        """A date as it is, or a time in UTC, which is how the ORM reads them."""
        text = text.strip()
        if re.search(r"\dM\b", text) and (field.type == "date" or not text.startswith("now")):
            raise ToolError(f"In {text!r}, M means minutes. {DATE_HELP}")
        try:
            moment = self._parse_time(text) if re.match(r"\d{4}-\d\d-\d\d[T ]", text) else self._parse_day(text)
        except (ValueError, OverflowError):
            raise ToolError(f"{shorten(text, 60)!r} is not a date. {DATE_HELP}") from None
        if not 1 < moment.year < 9999:
            raise ToolError(f"{shorten(text, 60)!r} is out of range. {DATE_HELP}")
        if isinstance(moment, datetime) and field.type == "date":
            return str(pytz.utc.localize(moment).astimezone(self.env.tz).date())
        return str(moment.replace(microsecond=0) if isinstance(moment, datetime) else moment)

    def _parse_day(self, text: str) -> Any:
        return parse_date(spaced(text) if text[:1].isalpha() else text, self.env)

    def _parse_time(self, text: str) -> datetime:
        moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
        return (moment if moment.tzinfo else self.env.tz.localize(moment)).astimezone(pytz.utc).replace(tzinfo=None)


class WithMovingDays(Access):
    """In a term or a favourite, "today -30d" must mean the same next year."""

    def read_moment(self, field: FieldInfo, text: str) -> str:
        moment = super().read_moment(field, text)
        return spaced(text.strip()) if text.strip()[:1].isalpha() else moment


def spaced(relative: str) -> str:
    """A relative date as Odoo reads it: "today -7d"."""
    return re.sub(r"\s*([+=-])\s*(?=\w)", r" \1", relative)


def no_such_model(env: Any, model: str) -> ToolError:
    labels = env["ai.schema"]._model_labels()
    close = ", ".join(f"{name} ({labels[name]})" for name in nearest(model, labels))
    if model in env and not env[model]._abstract:
        return ToolError(f"Access refused: {model} cannot be read for this user. Tell the user so. Readable: {close}.")
    return ToolError(f"There is no model {shorten(model, 60)!r}. Nearest: {close}.")
