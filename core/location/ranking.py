"""Which fields matter: the ones that the people who made the user's views chose to show and filter by."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from lxml import etree

from ..schema import TEMPORAL, FieldInfo, ModelInfo
from .arch import Button, Piece, read_arch

VIEW_WEIGHTS = {"search": 3.0, "list": 3.0, "pivot": 2.5, "graph": 2.5, "form": 2.0, "kanban": 1.5}
# Odoo's own conventions: these names mean the same on every model.
CONVENTIONAL = {"name": 9, "state": 9, "product_id": 9, "stage_id": 4, "active": 2, "parent_id": 2, "create_date": 2}
CONVENTIONAL |= {"partner_id": 4, "amount_total": 3, "amount_untaxed": 3, "amount_tax": 3, "price_subtotal": 4}
TYPE_BONUS = {"monetary": 2.5, "float": 1.0, "date": 1.0, "datetime": 1.0, "selection": 0.5, "many2one": 0.5}
UNLISTED_TYPES = ("binary", "json", "properties", "properties_definition")
_PLUMBING = re.compile(
    r"^(id|display_name|sequence|color|write_(uid|date)|(website_)?message_.*|has_message"
    r"|rating_ids|is_favorite|access_(url|warning)|(show|hide|can|is_visible)_.*|.*_(warning|warning_text|warn_msg|icon|color))$"
)
_OF_ACTIVITIES = re.compile(r"(my_)?activity_(?!ids$)")
# On many forms, and hardly ever asked about.
_BACKSTAGE = re.compile(
    r"^(sequence|quick_edit|tax_cash_basis|qr_code|peppol|incoterm|secure|inalterable|properties_base)_|_label$|_search$"
)
_BACKSTAGE_MODELS = ("utm.", "ir.")
_FILTERED = re.compile(r"""[(\[]\s*['"](\w+)[\w.]*['"]\s*,\s*['"]""")
_GROUPED = re.compile(r"""['"]group_by['"]\s*:\s*['"](\w+)""")


@dataclass(frozen=True)
class Layout:
    """What a model's views say about it. ``lines`` has the columns of each list that is edited inside the form."""

    ranked: tuple[str, ...]
    lines: dict[str, tuple[str, ...]]
    buttons: dict[str, tuple[Button, ...]]
    alerts: tuple[tuple[Piece, ...], ...]
    prominent: tuple[str, ...]  # what catches the eye on the form
    unseen: frozenset[str]  # ranked, though no view has them and nothing else speaks for them
    listed: tuple[dict[str, str], ...]  # the attributes of each column of the list


def read_layout(model: ModelInfo, archs: list[str]) -> Layout:
    roots = [etree.fromstring(arch) for arch in archs]
    scores: Counter[str] = Counter()
    for view_type in VIEW_WEIGHTS:
        best: dict[str, float] = {}
        for root in (root for root in roots if root.tag == view_type):
            for name, weight in _mentions(root):
                best[name] = max(best.get(name, 0), weight * VIEW_WEIGHTS[view_type])
        scores.update(best)
    # The screen's own views come first, so they are the ones that stay.
    views = {root.tag: read_arch(root) for root in reversed(roots)}
    buttons = {kind: tuple(one for one in view.buttons if one.is_in_header) for kind, view in views.items()}
    lines = {name: columns for root in reversed(roots) for name, columns in _lines(root, model)}
    alerts = tuple(banner.pieces() for banner in views["form"].banners) if "form" in views else ()
    ranked = _rank(model, scores, lines)
    unseen = frozenset(name for name in ranked if _is_unseen(model.fields[name], scores))
    seen_first = (name for root in roots if root.tag == "form" for name in _prominent(root))
    prominent = tuple(name for name in dict.fromkeys(seen_first) if name in ranked)
    columns = next((root.xpath(".//field[not(ancestor::field)]") for root in roots if root.tag == "list"), ())
    listed = tuple(dict(node.attrib) for node in columns if _visibility(node) >= 0.6)
    return Layout(ranked, lines, buttons, alerts, prominent, unseen if scores else frozenset(), listed)


def _is_unseen(field: FieldInfo, scores: Mapping[str, float]) -> bool:
    if field.name.startswith("x_"):  # someone here added it on purpose
        return False
    if _BACKSTAGE.search(field.name) or (field.relation or "").startswith(_BACKSTAGE_MODELS):
        return True
    is_figure = field.type in ("monetary", "float", *TEMPORAL)
    is_link = field.type in ("many2one", "one2many") and field.stored
    return scores.get(field.name, 0) < 1 and field.name not in CONVENTIONAL and not is_figure and not is_link


def _rank(model: ModelInfo, scores: Mapping[str, float], lines: Mapping[str, object]) -> tuple[str, ...]:
    def score(field: FieldInfo) -> float:
        seen = scores.get(field.name, 0) + CONVENTIONAL.get(field.name, 0) + 4 * (field.name in lines)
        bonus = TYPE_BONUS.get(field.type, 0) * (1 if seen or field.type == "monetary" else 0.25)
        # Computed text and flags are mostly there to drive the form, while computed figures are what people ask for.
        is_helper = not field.searchable and field.type not in ("monetary", "float", *TEMPORAL)
        if _is_unseen(field, scores):
            return min(seen, 1) + bonus / 2 + field.required + field.searchable / 2
        return (seen + bonus) * (0.4 if is_helper else 1) + field.required + field.searchable / 2

    listed = [f for f in model.fields.values() if f.type not in UNLISTED_TYPES and not _PLUMBING.match(f.name)]
    # The mixin for activities puts its summaries on every model. An activity's own fields are named like those.
    listed = [field for field in listed if "activity_ids" not in model.fields or not _OF_ACTIVITIES.match(field.name)]
    listed = [field for field in listed if field.has_value and not field.hint.is_online_only]
    return tuple(field.name for field in sorted(listed, key=score, reverse=True))


def _mentions(root: etree._Element) -> Iterator[tuple[str, float]]:
    for node in root.xpath(".//field[not(ancestor::field)]"):
        yield node.get("name"), _visibility(node)
    for node in root.xpath("self::search//*[self::filter or self::field]"):
        names = _FILTERED.findall(node.get("domain", "") if node.tag == "filter" else "")
        names += _GROUPED.findall(node.get("context", "")) + [node.get("date")]
        yield from ((name, 1.0) for name in names if name)
        yield from ((name, 0.5) for name in _FILTERED.findall(node.get("filter_domain", "")))


def _prominent(form: etree._Element) -> Iterator[str]:
    """The status bar, what the ribbons tell, and the figures on the buttons above the sheet."""
    yield from form.xpath(".//field[@widget='statusbar'][not(ancestor::field)]/@name")
    for condition in form.xpath(".//widget[@name='web_ribbon'][not(ancestor::field)]/@invisible"):
        yield from re.findall(r"\w+", condition)
    for node in form.xpath(".//button[contains(@class, 'oe_stat_button')]//field"):
        if _visibility(node) == 1:
            yield node.get("name")


def _visibility(node: etree._Element) -> float:
    if {node.get("invisible"), node.get("column_invisible")} & {"1", "True", "true"}:
        return 0.1
    return 0.6 if node.get("optional") == "hide" else 1.0


def _lines(root: etree._Element, model: ModelInfo) -> Iterator[tuple[str, tuple[str, ...]]]:
    for node in root.xpath("self::form//field[not(ancestor::field)][list or kanban]"):
        field = model.fields.get(node.get("name"))
        if field and field.type == "one2many" and _visibility(node) == 1:
            columns = [column.get("name") for column in node.xpath("list/field") if _visibility(column) == 1]
            yield field.name, tuple(dict.fromkeys(columns))
