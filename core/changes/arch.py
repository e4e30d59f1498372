"""What a form, or the list of its lines, lets a person see, type and press."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from lxml import etree

from ..flow import Json

TRUE = ("1", "True", "true")
FALSE = ("0", "False", "false")
EXPRESSIONS = ("readonly", "required", "domain", "context")
MAX_UNIT_LENGTH = 12


@dataclass(frozen=True)
class Spot:
    """One place of a field, a label or an alert in a view. Any one of ``hidden_if`` hides it."""

    node: etree._Element
    hidden_if: tuple[str, ...]

    def get(self, attribute: str) -> str:
        return self.node.get(attribute, "")

    @property
    def date_range(self) -> tuple[str, str] | None:
        """The start and the end that one widget edits."""
        if self.get("widget") != "daterange":
            return None
        options, name = literal_items(self.get("options")), self.get("name")
        start, end = options.get("start_date_field", name), options.get("end_date_field", name)
        return None if start == end else (start, end)

    def units(self) -> Iterator["Spot"]:
        """The short texts that follow the field, such as "%" or "days"."""
        for node in self.node.itersiblings(etree.Element):
            if node.tag == "span" and not len(node) and 0 < len((node.text or "").strip()) <= MAX_UNIT_LENGTH:
                yield Spot(node, tuple(filter(None, [node.get("invisible")])))
            elif node.get("invisible") not in TRUE:
                return

    @property
    def is_status(self) -> bool:
        return "statusbar" in self.get("widget")

    @property
    def takes_input(self) -> bool:
        if self.is_status:
            return bool(literal_items(self.get("options")).get("clickable"))
        return self.get("widget") != "statinfo"


@dataclass(frozen=True)
class Button:
    name: str
    label: str
    type: str
    hidden_if: tuple[str, ...] = ()
    context: str = ""
    confirm: str = ""
    is_primary: bool = False
    is_in_footer: bool = False
    is_dismissal: bool = False  # if the view is a dialog
    is_for_ticked_rows: bool = False  # if the view is a list


@dataclass
class Arch:
    root: etree._Element
    spots: dict[str, list[Spot]] = field(default_factory=dict)
    labels: dict[str, list[Spot]] = field(default_factory=dict)
    buttons: list[Button] = field(default_factory=list)
    alerts: list[Spot] = field(default_factory=list)  # banners, and warning signs with a tooltip
    paragraphs: list[Spot] = field(default_factory=list)  # other prose, in which a dialog asks its question

    def allows(self, operation: str) -> bool:
        """``operation`` is create, edit or delete."""
        return self.root.get(operation) not in FALSE

    @property
    def has_save_button(self) -> bool:
        return bool(self.root.xpath(".//footer//button[@special='save']"))

    @property
    def advises_dismissal(self) -> bool:
        return any(_is_primary(node) and _is_dismissal(node) for node in self.root.iterfind(".//footer//button"))

    def expressions(self) -> Iterator[str]:
        for spots in (*self.spots.values(), *self.labels.values()):
            for spot in spots:
                yield from spot.hidden_if
                yield from (spot.get(attribute) for attribute in EXPRESSIONS)
        for button in self.buttons:
            yield from (*button.hidden_if, button.context)
        for alert in self.alerts:
            yield from alert.hidden_if
            yield from (node.get("invisible", "") for node in alert.node.iter(etree.Element))
            yield from (node.get("name") for node in alert.node.iter("field"))


def read_arch(root: etree._Element) -> Arch:
    arch = Arch(root)
    _visit(arch, root, ())
    return arch


def _visit(arch: Arch, parent: etree._Element, inherited: tuple[str, ...], in_prose: bool = False) -> None:
    for node in parent.iterchildren(etree.Element):
        own = (node.get("invisible"), node.get("column_invisible"))
        hidden_if = (*inherited, *filter(None, own))
        if node.tag == "field":
            spot = Spot(node, hidden_if)
            for name in spot.date_range or [node.get("name")]:
                arch.spots.setdefault(name, []).append(spot)
            continue
        if node.tag == "label" and node.get("string"):
            arch.labels.setdefault(node.get("for"), []).append(Spot(node, hidden_if))
        classes = node.get("class", "").split()
        if node.tag == "button" and (button := _button(node, hidden_if, classes)):
            arch.buttons.append(button)
        is_sign = "text-warning" in classes and node.get("title")
        is_alert = bool(is_sign or "alert-warning" in classes or "alert-danger" in classes)
        is_paragraph = not in_prose and (node.tag == "p" or "alert" in classes or _is_bare_text(node))
        if is_alert:
            arch.alerts.append(Spot(node, hidden_if))
        elif is_paragraph:
            arch.paragraphs.append(Spot(node, hidden_if))
        _visit(arch, node, hidden_if, in_prose or is_alert or is_paragraph)


def _is_bare_text(node: etree._Element) -> bool:
    return node.tag in ("div", "span") and len((node.text or "").strip()) > MAX_UNIT_LENGTH


def _button(node: etree._Element, hidden_if: tuple[str, ...], classes: list[str]) -> Button | None:
    label = node.get("string") or " ".join("".join(node.itertext()).split()) or node.get("title")
    only_navigates = "oe_stat_button" in classes or node.get("special")
    if not label or not node.get("name") or only_navigates or node.get("disabled") in TRUE:
        return None
    if node.get("type") not in ("object", "action"):
        return None
    return Button(
        name=node.get("name"),
        label=label,
        type=node.get("type"),
        hidden_if=hidden_if,
        context=node.get("context", ""),
        confirm=node.get("confirm", ""),
        is_primary=_is_primary(node),
        is_in_footer=any(True for _footer in node.iterancestors("footer")),
        is_dismissal=_is_dismissal(node),
        is_for_ticked_rows=node.getparent().tag == "header" and node.get("display") != "always",
    )


def _is_primary(button: etree._Element) -> bool:
    return bool({"btn-primary", "oe_highlight"} & set(button.get("class", "").split()))


def _is_dismissal(button: etree._Element) -> bool:
    """Some dialogs have something to tidy up, so their Discard is a method like any other."""
    return (
        button.get("special") == "cancel" or button.get("data-hotkey") == "x" or button.get("name") == "action_cancel"
    )


@lru_cache(maxsize=4096)
def names_in(expression: str) -> frozenset[str]:
    """The names that an expression reads. ``parent.state`` gives both "parent" and "parent.state"."""
    names = set()
    for node in ast.walk(ast.parse(expression.strip() or "None", mode="eval")):
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "parent":
            names.add(f"parent.{node.attr}")
    return frozenset(names)


def literal_items(expression: str | None) -> Json:
    """The items of a dictionary's source that need no evaluation."""
    try:
        tree = ast.parse((expression or "{}").strip(), mode="eval").body
    except SyntaxError:
        return {}
    if not isinstance(tree, ast.Dict):
        return {}
    return {
        str(key.value): value.value
        for key, value in zip(tree.keys, tree.values, strict=True)
        if isinstance(key, ast.Constant) and isinstance(value, ast.Constant)
    }
