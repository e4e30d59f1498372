"""The reader of views: what a form or a list lets a person see, type and press."""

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
BANNER_CLASSES = {"alert-warning", "alert-danger", "alert-info"}


@dataclass(frozen=True)
class Piece:
    """Some words of a text in a view, or the name of a field whose value stands there."""

    text: str
    hidden_if: tuple[str, ...]
    is_field: bool = False
    is_button: bool = False


@dataclass(frozen=True)
class ViewNode:
    """One place of a field, a label or an alert in a view. Any one of ``hidden_if`` hides it."""

    element: etree._Element
    hidden_if: tuple[str, ...]

    def get(self, attribute: str) -> str:
        return self.element.get(attribute, "")

    @property
    def date_range(self) -> tuple[str, str] | None:
        """The start and the end that one widget edits."""
        if self.get("widget") != "daterange":
            return None
        options, name = literal_items(self.get("options")), self.get("name")
        start, end = options.get("start_date_field", name), options.get("end_date_field", name)
        return None if start == end else (start, end)

    def pieces(self) -> tuple[Piece, ...]:
        """The text of a banner, a ribbon or a paragraph."""
        if self.get("name") == "web_ribbon":
            return (Piece(self.get("title") or self.get("text"), self.hidden_if),)
        return tuple(_pieces(self.element, self.hidden_if))

    def units(self) -> Iterator["ViewNode"]:
        """The short texts that follow the field, such as "%" or "days"."""
        for element in self.element.itersiblings(etree.Element):
            if element.tag == "span" and not len(element) and 0 < len((element.text or "").strip()) <= MAX_UNIT_LENGTH:
                yield ViewNode(element, tuple(filter(None, [element.get("invisible")])))
            elif element.get("invisible") not in TRUE:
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
    is_in_header: bool = False
    is_in_footer: bool = False
    is_dismissal: bool = False  # if the view is a dialog
    is_for_ticked_rows: bool = False  # if the view is a list
    is_in_menu: bool = False  # or anywhere else but among the form's own buttons
    only_reads: bool = False


@dataclass
class Arch:
    root: etree._Element
    nodes: dict[str, list[ViewNode]] = field(default_factory=dict)
    labels: dict[str, list[ViewNode]] = field(default_factory=dict)
    buttons: list[Button] = field(default_factory=list)
    alerts: list[ViewNode] = field(default_factory=list)  # warnings, also as a sign with a tooltip
    banners: list[ViewNode] = field(default_factory=list)  # those outside the pages, and ribbons
    paragraphs: list[ViewNode] = field(default_factory=list)  # other prose, in which a dialog asks its question

    def allows(self, operation: str) -> bool:
        """``operation`` is create, edit or delete."""
        return self.root.get(operation) not in FALSE

    @property
    def has_save_button(self) -> bool:
        return bool(self.root.xpath(".//footer//button[@special='save']"))

    @property
    def advises_dismissal(self) -> bool:
        return any(
            _is_primary(element) and _is_dismissal(element) for element in self.root.iterfind(".//footer//button")
        )

    def expressions(self) -> Iterator[str]:
        for nodes in (*self.nodes.values(), *self.labels.values()):
            for node in nodes:
                yield from node.hidden_if
                yield from (node.get(attribute) for attribute in EXPRESSIONS)
        for button in self.buttons:
            yield from (*button.hidden_if, button.context)
        for piece in (piece for alert in self.alerts for piece in alert.pieces()):
            yield from piece.hidden_if
            if piece.is_field:
                yield piece.text


def read_arch(root: etree._Element) -> Arch:
    arch = Arch(root)
    _visit(arch, root, ())
    return arch


def _visit(arch: Arch, parent: etree._Element, inherited: tuple[str, ...], in_prose: bool = False) -> None:
    for element in parent.iterchildren(etree.Element):
        own = (element.get("invisible"), element.get("column_invisible"))
        hidden_if = (*inherited, *filter(None, own))
        if element.tag == "field":
            node = ViewNode(element, hidden_if)
            for name in node.date_range or [element.get("name")]:
                arch.nodes.setdefault(name, []).append(node)
            continue
        if element.tag == "label" and element.get("string"):
            arch.labels.setdefault(element.get("for"), []).append(ViewNode(element, hidden_if))
        classes = element.get("class", "").split()
        if element.tag == "button" and (button := _button(element, hidden_if, classes)):
            arch.buttons.append(button)
        is_banner = element.get("name") == "web_ribbon" or BANNER_CLASSES.intersection(classes)
        if is_banner and not _is_in(element, "page"):
            arch.banners.append(ViewNode(element, hidden_if))
        is_sign = "text-warning" in classes and element.get("title")
        is_alert = bool(is_sign or "alert-warning" in classes or "alert-danger" in classes)
        is_paragraph = not in_prose and (element.tag == "p" or "alert" in classes or _is_bare_text(element))
        if is_alert:
            arch.alerts.append(ViewNode(element, hidden_if))
        elif is_paragraph:
            arch.paragraphs.append(ViewNode(element, hidden_if))
        _visit(arch, element, hidden_if, in_prose or is_alert or is_paragraph)


def _pieces(element: etree._Element, hidden_if: tuple[str, ...], is_button: bool = False) -> Iterator[Piece]:
    if element.tag == "field":
        yield Piece(element.get("name"), hidden_if, is_field=True, is_button=is_button)
        return
    is_button = is_button or (element.tag in ("button", "a") and "btn" in element.get("class", ""))
    yield Piece(element.get("string") or element.text or "", hidden_if, is_button=is_button)
    for child in element:
        if isinstance(child.tag, str):  # not a comment
            yield from _pieces(child, (*hidden_if, *filter(None, [child.get("invisible")])), is_button)
        yield Piece(child.tail or "", hidden_if, is_button=is_button)


def _is_in(element: etree._Element, tag: str) -> bool:
    return next(element.iterancestors(tag), None) is not None


def _is_bare_text(element: etree._Element) -> bool:
    return element.tag in ("div", "span") and len((element.text or "").strip()) > MAX_UNIT_LENGTH


def _button(element: etree._Element, hidden_if: tuple[str, ...], classes: list[str]) -> Button | None:
    label = element.get("string") or " ".join("".join(element.itertext()).split()) or element.get("title")
    only_navigates = "oe_stat_button" in classes or element.get("special")
    if not label or not element.get("name") or only_navigates or element.get("disabled") in TRUE:
        return None
    if element.get("type") not in ("object", "action"):
        return None
    return Button(
        name=element.get("name"),
        label=label,
        type=element.get("type"),
        hidden_if=hidden_if,
        context=element.get("context", ""),
        confirm=element.get("confirm", ""),
        is_primary=_is_primary(element),
        is_in_header=_is_in(element, "header"),
        is_in_footer=_is_in(element, "footer"),
        is_dismissal=_is_dismissal(element),
        is_for_ticked_rows=element.getparent().tag == "header" and element.get("display") != "always",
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
