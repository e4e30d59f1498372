import re
from collections.abc import Collection
from datetime import datetime
from typing import Any

import pytz

from odoo.fields import Domain
from odoo.tools import escape_psql
from odoo.tools.date_utils import parse_date

from ....core.flow import ToolError
from ....core.paths import nearest
from ....core.schema import FieldInfo, ModelInfo
from ....core.secrets import strip_tokens
from ....core.text import shorten, to_json

MAX_NAME_LENGTH = 120
MAX_NAMESAKES = 8
DATE_HELP = 'Use "2026-01-31", "2026-01-31 14:00", "today", or "today -7d" with d, w, m (months) or y.'


class Access:
    """The records that one call may reach: what the user can read, less secrets and exclusions, within ``only``."""

    def __init__(self, env: Any, only: Collection[str] | None = None) -> None:
        self.env = env
        self.only = only
        self._described: dict[str, ModelInfo | None] = {}

    def schema(self, model: str) -> ModelInfo | None:
        if model not in self._described:
            in_reach = self.only is None or model in self.only
            info = self.env["ai.schema"]._describe(model) if in_reach else None
            # Wizards hold passwords and one-time links on their way to somewhere else.
            self._described[model] = info if info and not self.env[model]._transient else None
        return self._described[model]

    def require(self, model: str) -> ModelInfo:
        if info := self.schema(model := model.strip()):
            return info
        if self.only is not None:
            raise ToolError(f"Access refused: on this screen only records of {', '.join(self.only)} can be read.")
        raise no_such_model(self.env, model)

    def hidden_documents(self, model: ModelInfo) -> Domain:
        """Leaves out the messages, activities and attachments of excluded models."""
        excluded = [name for name, field in self.env["ai.exclusion"]._excluded() if not field]
        fields = [field for field in self.env[model.name]._fields.values() if field.type == "many2one_reference"]
        return Domain.AND([(field.model_field, "not in", excluded)] for field in fields if excluded and field.store)

    def name_of(self, record: Any) -> str | None:
        if self.only is not None and record._name not in self.only:
            return None
        schema = self.env["ai.schema"]
        shown = [name for name in ("display_name", record._rec_name) if name and schema._may_show(record._name, name)]
        # sudo: like read(), a link shows the name of its target even if the user cannot open it
        name = record.sudo()[shown[0]] if shown else None
        return shorten(strip_tokens(name), MAX_NAME_LENGTH) if name and isinstance(name, str) else None

    def find_named(self, model: str, name: str) -> list[int]:
        records = self.env[model].with_context(active_test=False)
        readable = self.require(model).fields
        labels = [
            field
            for field in ("display_name", records._rec_name, "name")
            if field in readable and readable[field].searchable
        ]
        if not labels:
            raise ToolError(f"Records of {model} can only be given by id.")
        exact = records.search(
            Domain.OR([(label, "=ilike", escape_psql(name))] for label in labels), limit=MAX_NAMESAKES + 1
        )
        found = exact or records.search([(labels[0], "ilike", name)], limit=MAX_NAMESAKES + 1)
        if len(found) == 1 or 0 < len(exact) <= MAX_NAMESAKES:
            return found.ids
        if not found:
            raise ToolError(f"No {model} that this user can see is named {shorten(name, 60)!r}.")
        names = to_json([[record.id, self.name_of(record)] for record in found[:MAX_NAMESAKES]])
        raise ToolError(f"{shorten(name, 60)!r} fits several records of {model}. Use an id, or ilike for all: {names}")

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
        return parse_date(re.sub(r"\s*([+=-])\s*(?=\w)", r" \1", text) if text[:1].isalpha() else text, self.env)

    def _parse_time(self, text: str) -> datetime:
        moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
        return (moment if moment.tzinfo else self.env.tz.localize(moment)).astimezone(pytz.utc).replace(tzinfo=None)


def no_such_model(env: Any, model: str) -> ToolError:
    labels = env["ai.schema"]._model_labels()
    close = ", ".join(f"{name} ({labels[name]})" for name in nearest(model, labels))
    if model in env and not env[model]._abstract:
        return ToolError(f"Access refused: {model} cannot be read for this user. Tell the user so. Readable: {close}.")
    return ToolError(f"There is no model {shorten(model, 60)!r}. Nearest: {close}.")
