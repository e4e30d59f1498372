"""The arguments of ``odoo_change``. Every word here is paid for in each request."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from ..files.limits import MAX_FILES_A_MESSAGE
from ..flow import Json
from ..tools.arguments import Arguments, Filter, Name, decoded

MAX_STEPS = 50
MAX_RECORDS = 500

VALUES_HELP = (
    "By field name. A link is a name or an id. Lines and tags take "
    '{"add":[...],"update":[{"id":7,...}],"remove":[ids]}; text also {"add":..} or {"replace":..,"with":..}. '
    "Percentages as on screen: 5 is 5%. Odoo fills in prices, taxes and defaults. "
    "note: body. activity: summary, date_deadline, user_id, activity_type_id. button: its dialog's fields, "
    "and button to pick one of its buttons."
)


def _as_list(value: Any) -> Any:
    value = decoded(value)
    return [value] if isinstance(value, int | dict) else value


Ids = Annotated[list[int], BeforeValidator(_as_list)]
Values = Annotated[Json, BeforeValidator(lambda value: decoded(value or {})), WithJsonSchema({"type": "object"})]


class Step(Arguments):
    op: Literal["create", "update", "button", "note", "activity"]
    model: Name
    ids: Ids | None = None
    scope: Literal["screen", "selection", "all"] | None = None
    domain: Filter = None
    name: Name | None = Field(None, description="A button's label")
    values: Values = Field(default_factory=dict, description=VALUES_HELP)
    attach: Annotated[Ids, Field(max_length=MAX_FILES_A_MESSAGE)] | None = None


class ChangeArguments(Arguments):
    steps: Annotated[list[Step], BeforeValidator(_as_list)] = Field(min_length=1, max_length=MAX_STEPS)
