"""How a view of one type can group, sort and measure. Odoo ignores much of what it cannot do; here that is an error."""

from ....core.flow import Json, ToolError
from ....core.paths import resolve
from ....core.schema import NUMERIC
from ....core.tools.grouping import COUNT, FUNCTIONS, parse_group, parse_measure, parse_order
from ...tools.query.rows import Rows

MAX_GROUPS = {"list": 4, "kanban": 1, "graph": 4, "pivot": 4}
# As in the web client's "Custom Group".
GROUPABLE_TYPES = ("boolean", "char", "date", "datetime", "integer", "many2one", "many2many", "selection")
OTHER_WAY = "Choose another, or use odoo_aggregate or odoo_search for a table."


class Arrangement:
    def __init__(self, rows: Rows, view_type: str) -> None:
        self.schemas, self.model, self.env = rows.access.schema, rows.model, rows.records.env
        self.view_type = view_type
        self.is_grouped = view_type != "list" or bool(rows.screen and rows.screen.group_by)
        self.lines: list[str] = []  # what was checked, in the user's words

    def check(self, group_by: list[str] | None, order: str, measure: str) -> Json:
        """In the forms that Odoo's views take. None leaves the view's own."""
        return {
            "group_by": None if group_by is None else self._groups(group_by),
            "measure": self._measure(measure) if measure else None,
            "order": self._order(order) or None,
        }

    def _groups(self, group_by: list[str]) -> list[str]:
        most = MAX_GROUPS.get(self.view_type, 0)
        if len(group_by) > most:
            raise ToolError(f'A {self.view_type} view takes {most} group_by. Give fewer, or set view to "list".')
        terms = {term.spec: term for term in (parse_group(self.schemas, self.model, text) for text in group_by)}
        periods = {
            "day": self.env._("Day"),
            "week": self.env._("Week"),
            "month": self.env._("Month"),
            "quarter": self.env._("Quarter"),
            "year": self.env._("Year"),
        }
        self.is_grouped = bool(terms) or self.view_type != "list"
        labels = []
        for term in terms.values():
            field = term.path.field
            is_own = len(term.path.steps) == 1 and not field.is_property and field.name != "id"
            if not is_own or not field.groupable or field.type not in GROUPABLE_TYPES:
                raise ToolError(f"A view cannot group by {term.path.name}. {OTHER_WAY}")
            labels.append(f"{field.label} ({periods[term.suffix]})" if term.suffix else field.label)
        if labels:
            self.lines.append(self.env._("Grouped by: %s", " > ".join(labels)))
        else:  # a kanban then goes back to its own columns
            self.lines.append(self.env._("Without the groups of the search bar"))
        return list(terms)

    def _measure(self, text: str) -> str:
        if self.view_type not in ("graph", "pivot"):
            raise ToolError('Only a graph or a pivot has a measure. Leave it out, or set view to "graph".')
        if text == COUNT:
            self.lines.append(self.env._("Measure: %s", self.env._("Count")))
            return COUNT
        term = parse_measure(self.schemas, self.model, text)
        field = term.path.field
        if field.type not in NUMERIC or field.is_property or term.suffix != field.aggregator:
            raise ToolError(f"A view cannot compute {text}. {OTHER_WAY}")
        self.lines.append(self.env._("Measure: %s", field.label))
        return field.name

    def _order(self, order: str) -> list[Json]:
        terms = []
        for text, descends in parse_order(order):
            name, label = self._sort_key(text)
            terms.append({"name": name, "asc": not descends})
            if descends:
                self.lines.append(self.env._("Sorted by %s, descending", label))
            else:
                self.lines.append(self.env._("Sorted by %s, ascending", label))
        return terms

    def _sort_key(self, text: str) -> tuple[str, str]:
        name, _colon, function = text.partition(":")
        if self.view_type not in ("list", "kanban", "graph"):
            raise ToolError(f'A {self.view_type} view cannot be sorted. Leave order out, or set view to "list".')
        if name == COUNT:
            if not self.is_grouped:
                raise ToolError(f"Only groups are sorted by {COUNT}. Give group_by too.")
            return COUNT, self.env._("Count")
        path = resolve(self.schemas, self.model, name)
        if self.view_type == "graph" and path.field.type not in NUMERIC:
            raise ToolError("A graph is sorted only by its measure. Dates are in order already.")
        is_other_figure = function in FUNCTIONS and function != path.field.aggregator
        if len(path.steps) > 1 or not path.field.sortable or path.field.is_property or is_other_figure:
            raise ToolError(f"A view cannot sort by {text}. {OTHER_WAY}")
        return path.name, path.label
