from ....core.changes import widgets
from ....core.changes.preview import Line, Row
from ....core.location.arch import ViewNode
from ....core.schema import NUMERIC
from .display import Display
from .form import Form


class DialogDisplay(Display):
    """A dialog is shown whole, where a record shows only what changes."""

    def contents(self, form: Form) -> list[Row]:
        """All that a dialog or one of its lines shows, changed or not."""
        rows = {}
        positions = {element: position for position, element in enumerate(form.view.arch.root.iter())}
        for field in self._fields(form):
            nodes = [node for node in form.visible_nodes(field.name) if node.get("optional") != "hide"]
            nodes = [node for node in nodes if node.get("widget") not in widgets.UNTOLD]
            nodes = [node for node in nodes if not _is_in_prose(form, node)]
            is_held = field.name in form.view.spec and field.name not in form.view.lines
            if not nodes or not is_held:
                continue
            is_asking = not form.parent and form.input_node(field.name) and not _is_in_footer(nodes[0])
            if form[field.name] or is_asking or (field.type in NUMERIC and form.input_node(field.name)):
                rows[positions[nodes[0].element], field.name] = self._row(form, field, is_whole=True)
        return [rows[place] for place in sorted(rows)]

    def listed_lines(self, form: Form) -> list[Line]:
        lines = []
        for field in self._fields(form):
            if field.name in form.view.lines and form.visible_nodes(field.name):
                for line in form[field.name].values():
                    shown = self._line(field, line, "keep")
                    shown["rows"] = [row for row in self.contents(line) if row["new"] != shown["name"]]
                    lines.append(shown)
        return lines

    def prose(self, form: Form) -> list[str]:
        texts = [self.wording.banner(form, one) for one in form.view.arch.paragraphs if not form.hides(one.hidden_if)]
        loose = " ".join(" ".join(form.view.arch.root.xpath("text() | sheet/text()")).split())
        return list(dict.fromkeys(filter(None, [loose, *texts])))


def _is_in_prose(form: Form, node: ViewNode) -> bool:
    prose = {one.element for one in (*form.view.arch.alerts, *form.view.arch.paragraphs)}
    return not form.input_node(node.get("name")) and not prose.isdisjoint(node.element.iterancestors())


def _is_in_footer(node: ViewNode) -> bool:
    return any(True for _footer in node.element.iterancestors("footer"))
