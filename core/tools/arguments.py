"""The data tools' arguments. They accept every form whose meaning is clear."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

from ..text import lowered, split_names
from .literals import parse_literal

MAX_ROWS = 200
MAX_FIELDS = 40
MAX_TABLES = 6
MAX_TERMS = 8
MAX_SQL_LENGTH = 10_000


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        return parse_literal(value) if value.lstrip().startswith("[") else list(split_names(value))
    return [value] if type(value) is int else value


def _as_text(value: Any) -> Any:
    return ", ".join(map(str, value)) if isinstance(value, list) else value


def decoded(value: object) -> object:
    return parse_literal(value) if isinstance(value, str) else value


Name = Annotated[str, Field(max_length=200), WithJsonSchema({"type": "string"})]
Names = Annotated[list[Name], BeforeValidator(_as_list)]
NameOrId = Annotated[Name | int, WithJsonSchema({"type": "string"})]
Order = Annotated[Name, BeforeValidator(_as_text)]
# Declared as text because several providers refuse an array whose items have no single type.
Filter = Annotated[Any, WithJsonSchema({"type": "string"})]
Scope = Annotated[Literal["screen", "selection", "all"], BeforeValidator(lowered)]
TableName = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,59}$")]


class Arguments(BaseModel):
    # A misspelt "domain" that was ignored would mean all rows.
    model_config = ConfigDict(extra="forbid")


class SchemaArguments(Arguments):
    model: Name | None = None
    search: Name | None = Field(None, description="Words to look for in names and labels")


class QueryArguments(Arguments):
    model: Name
    domain: Filter = Field(
        None,
        description='Odoo domain as JSON, e.g. [["state","=","sale"],["partner_id.city","ilike","Paris"]]. Dates are '
        'in the user\'s time zone: "2026-01-31", "today", "today -90d", "today -1m", "today =1d" (start of month).',
    )
    scope: Scope | None = Field(
        None,
        description="screen: the rows on screen (default for the screen's model), or their lines; "
        "selection: the ticked rows; all: ignore the screen",
    )
    terms: Names = Field([], max_length=MAX_TERMS)
    include_archived: bool = False
    show: bool = Field(True, description="Show the result to the user as a table")
    order: Order = Field("", description='e.g. "amount_total desc"')


class RankedArguments(QueryArguments):
    limit: int

    @property
    def is_ranking(self) -> bool:
        """Whether the first rows are the answer, as in a top three, and not its first page."""
        return bool(self.order) and "limit" in self.model_fields_set and 0 < self.limit < MAX_ROWS


class SearchArguments(RankedArguments):
    fields: Names = Field([], max_length=MAX_FIELDS, description="Dotted paths work")
    limit: int = Field(20, ge=0)
    offset: int = Field(0, ge=0, le=10**9)


class ReadArguments(Arguments):
    model: Name
    ids: Annotated[list[int], BeforeValidator(_as_list)] = Field(min_length=1, max_length=MAX_ROWS)
    fields: Names = Field([], max_length=MAX_FIELDS, description="Dotted paths work")


class AggregateArguments(RankedArguments):
    domain: Filter = Field(None, description="As in odoo_search")
    scope: Scope | None = Field(None, description="As in odoo_search")
    group_by: Names = Field([], max_length=4, description='e.g. "partner_id.country_id", "date:month"')
    measures: Names = Field([], max_length=10, description="field:sum|avg|min|max|count_distinct|sum_currency")
    order: Order = Field("", description='e.g. "amount_total:sum desc"')
    limit: int = Field(50, ge=1)
    chart: Annotated[Literal["bar", "line", "pie"], BeforeValidator(lowered)] | None = None


class TableArguments(Arguments):
    model: Name | None = None
    fields: Names = Field([], max_length=MAX_FIELDS)
    domain: Filter = None
    scope: Scope | None = None
    terms: Names = Field([], max_length=MAX_TERMS)
    include_archived: bool = False
    attachment: int | None = Field(None, description="A CSV or XLSX, in place of model")
    sheet: Name | None = None
    header_row: int | None = Field(None, ge=0)
    keep_rows: list[int] = Field([], description="Left-out sheet rows to count")

    @model_validator(mode="after")
    def _check_origin(self) -> "TableArguments":
        if bool(self.model) == bool(self.attachment):
            raise ValueError("a table needs either model or attachment")
        if self.attachment and (self.domain or self.terms):
            raise ValueError("an attachment takes no domain; filter it in the SQL")
        return self


class AnalyzeArguments(Arguments):
    tables: Annotated[dict[TableName, TableArguments], BeforeValidator(decoded)] = Field(
        min_length=1, max_length=MAX_TABLES, description="By table name"
    )
    sql: str = Field(max_length=MAX_SQL_LENGTH)
    show: bool = True


class HistoryArguments(Arguments):
    model: Name
    id: int
    field: Name | None = Field(None, description="Only its changes")
    offset: int = Field(0, ge=0, le=10**9)


class FindArguments(Arguments):
    search: Name


class ReportArguments(Arguments):
    report: Annotated[Name, BeforeValidator(lowered)]
    date_from: Name | None = None
    date_to: Name | None = None
    compare_from: Name | None = None
    compare_to: Name | None = None
    partner: NameOrId | None = None
    product: NameOrId | None = None
    location: NameOrId | None = None
