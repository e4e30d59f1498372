"""What the server shows under an answer's text. Addons may add types, each with a component in the panel."""

from typing import Literal, TypedDict

from .flow import Json


class _FacetDetails(TypedDict, total=False):
    moving: list | str  # the same domain with its dates still relative, for a favourite
    context: Json


class Facet(_FacetDetails):
    """A filter for Odoo's search bar."""

    label: str
    domain: list


class _SourceDetails(TypedDict, total=False):
    facets: list[Facet]  # give its rows in the view that was asked about
    keeps_facets: bool  # they go with those that the view had, and not in their place
    cautions: list[str]  # why a figure may mislead, in the user's language
    sql: str
    verified: str  # says so, where an administrator has verified this very query
    order: list[Json]  # as Odoo's views take it
    whole: Json  # of a ranking: the label and the domain of all the rows that were ranked
    url: str  # of a file, which opens in place of the rows


class Source(_SourceDetails):
    """A query in words, and the action that opens its rows."""

    type: Literal["source"]
    label: str
    name: str
    model: str
    domain: list
    context: Json
    view: str


class Cell(TypedDict, total=False):
    text: str  # in the user's language and formats
    value: float
    url: str
    currency: str  # in a download only, as is the next
    moment: str
    domain: list  # narrows its column's source to the rows behind this figure
    source: Json  # or opens rows of its own
    is_sum: bool  # in a row's first cell: the row adds up others


class _ColumnDetails(TypedDict, total=False):
    source: Source


class Column(_ColumnDetails):
    label: str
    is_number: bool


class Table(TypedDict):
    type: Literal["table"]
    columns: list[Column]
    rows: list[list[Cell]]
    totals: list[list[Cell]]  # a row for each currency; none unless the table is whole
    is_cut: bool


class Point(TypedDict):
    value: float | None
    text: str
    domain: list | None  # narrows the source's to this point's rows


class Series(TypedDict):
    label: str
    points: list[Point]  # one for each of the plot's labels


class Plot(TypedDict):
    kind: str
    title: str
    labels: list[str]
    series: list[Series]
    is_stacked: bool


class Chart(TypedDict):
    type: Literal["chart"]
    plots: list[Plot]
    table: Table
    source: Source
