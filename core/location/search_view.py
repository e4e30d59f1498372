"""The items of a search view that an action's context can switch on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import count

from dateutil.relativedelta import relativedelta
from lxml import etree

QUARTERS = ("first_quarter", "second_quarter", "third_quarter", "fourth_quarter")
_GROUP_BY = re.compile(r"""['"]group_by['"]\s*:\s*['"]([\w:]+)['"]""")


@dataclass(frozen=True)
class SearchItem:
    """Items of one ``group`` are ORed, and groups are ANDed."""

    kind: str  # field, filter, date, group_by or panel
    name: str
    group: int
    attributes: dict[str, str]
    options: dict[str, dict[str, str]]

    @property
    def group_by(self) -> str | None:
        match = _GROUP_BY.search(self.attributes.get("context", ""))
        return match[1] if match else None


def parse_search_view(arch: str) -> tuple[SearchItem, ...]:
    return tuple(_walk(etree.fromstring(arch), count()))


def _walk(parent: etree._Element, groups: Iterator[int]) -> Iterator[SearchItem]:
    group, previous = 0, None
    for node in parent.iterchildren(etree.Element):
        kind = _kind(node)
        adjacent = "filter" if kind in ("filter", "date") else None
        if adjacent is None or previous != adjacent:
            group = next(groups)
        previous = adjacent
        if kind is None:
            yield from _walk(node, groups)
            continue
        attributes = dict(node.attrib)
        if kind == "panel":
            attributes["view_types"] = parent.get("view_types", "kanban,list")
        options = {f"custom_{option.get('name')}": dict(option.attrib) for option in node.iterchildren("filter")}
        yield SearchItem(kind, node.get("name", ""), group, attributes, options)


def _kind(node: etree._Element) -> str | None:
    if node.tag == "field":
        return "panel" if node.getparent().tag == "searchpanel" else "field"
    if node.tag != "filter":
        return None
    if _GROUP_BY.search(node.get("context", "")):
        return "group_by"
    return "date" if node.get("date") else "filter"


def period_ranges(options: list[str], today: date) -> list[tuple[date, date]]:
    """As the web client: the first day and the day after the last, for ``month-1``, ``year`` or ``first_quarter``."""
    years: list[int] = []
    spans: list[tuple[int, int]] = []
    for option in options:
        unit, offset = _split_period(option)
        if unit == "year":
            years.append(today.year + offset)
            continue
        day = today + relativedelta(months=offset)
        spans.append((day.month, 1) if unit == "month" else (QUARTERS.index(unit) * 3 + 1, 3))
        years = years or [day.year]
    return [
        (date(year, month, 1), date(year, month, 1) + relativedelta(months=length))
        for year in dict.fromkeys(years)
        for month, length in spans or [(1, 12)]
    ]


def _split_period(option: str) -> tuple[str, int]:
    match = re.fullmatch(r"([a-z_]+)([+-]\d+)?", option.strip())
    if not match:
        raise ValueError(f"Unknown period {option!r}")
    return match[1], int(match[2] or 0)
