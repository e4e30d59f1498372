"""The arguments of ``odoo_change``. Every word here is paid for in each request."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from ..files.limits import MAX_FILES_A_MESSAGE
from ..flow import Json
from ..tools.arguments import AnalyzeArguments, Arguments, Filter, Name, decoded

MAX_STEPS = 50
MAX_RECORDS = 2000
MAX_MESSAGES = 200

VALUES_HELP = (
    'By field name. A link is a name, an id or {"step":2}. Lines and tags take '
    '{"add":[...],"update":[{"id":7,...}],"remove":[ids]}, where a line with no known id goes by its product_id; '
    'text also {"add":..} or {"replace":..,"with":..}; properties {label:value}; '
    "analytic_distribution {name:percent}; a bill's amount_tax overrides its tax. "
    "Percentages as on screen: 5 is 5%. Odoo fills in prices, taxes and defaults. "
    "note: body. activity: summary, date_deadline, user_id, activity_type_id. button: its dialog's fields, "
    "and button to pick one of its buttons. message: subject and body, in the recipient's language; "
    "it is emailed to the record's customer or vendor."
)
NAME_HELP = "A button's label, an entry of the Action or Print menu, or Duplicate. message: a Print entry to attach"
ROWS_HELP = (
    "In place of ids and values, for many records: {tables, sql} as in odoo_analyze. "
    "Each row is a record, each column a field; id picks an existing one"
)


def _as_list(value: Any) -> Any:
    value = decoded(value)
    return [value] if isinstance(value, int | dict) else value


def _as_records(value: Any) -> Any:
    items = _as_list(value)
    is_reference = isinstance(items, list) and len(items) == 1 and isinstance(items[0], dict)
    return items[0] if is_reference else items


class Reference(Arguments):
    step: int


Ids = Annotated[list[int], BeforeValidator(_as_list)]
Values = Annotated[Json, BeforeValidator(lambda value: decoded(value or {})), WithJsonSchema({"type": "object"})]
Rows = Annotated[AnalyzeArguments, BeforeValidator(decoded), WithJsonSchema({"type": "object"})]


class Step(Arguments):
    op: Literal["create", "update", "button", "note", "activity", "message"]
    model: Name
    ids: Annotated[list[int] | Reference, BeforeValidator(_as_records)] | None = None
    scope: Literal["screen", "selection", "all"] | None = None
    domain: Filter = None
    name: Name | None = Field(None, description=NAME_HELP)
    values: Values = Field(default_factory=dict, description=VALUES_HELP)
    rows: Rows | None = Field(None, description=ROWS_HELP)
    attach: Annotated[Ids, Field(max_length=MAX_FILES_A_MESSAGE)] | None = None


class ChangeArguments(Arguments):
    steps: Annotated[list[Step], BeforeValidator(_as_list)] = Field(min_length=1, max_length=MAX_STEPS)
