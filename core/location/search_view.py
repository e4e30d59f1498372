"""The items of a search view that an action's context can switch on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from lxml import etree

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
