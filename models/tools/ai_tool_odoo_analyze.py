import re
from contextlib import closing
from dataclasses import replace
from datetime import datetime

from odoo import fields, models

from ...core.chat.figures import Evidence
from ...core.flow import Json, ToolError, ToolResult
from ...core.parts import Source, Table
from ...core.paths import Path
from ...core.schema import TO_MANY, FieldInfo
from ...core.tools import sql_text
from ...core.tools.arguments import AnalyzeArguments, QueryArguments, TableArguments
from ...core.tools.context import ToolContext
from ...core.tools.hints import COMPANY_CURRENCY
from ...core.tools.workspace import Selection, Workspace
from ..location.records.reader import Reader
from .query.attachments import Attachments
from .query.coverage import Coverage
from .query.loading import Column, Loader
from .query.sheets import SheetLoader
from .query.sources import query_source
from .query.sums import Sums
from .query.tables import Heading

MAX_LOADED_ROWS = 200_000
TEXT_SIZE = 5000


class AiToolOdooAnalyze(models.AbstractModel):
    _name = "ai.tool.odoo_analyze"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: Analyze"

    _purpose = (
        "Load records as tables and run one SQLite SELECT: ratios, median(), differences, HAVING, comparing fields, "
        "joins. Columns are id and the fields, with __ for dots; a link is an id, named in <field>__name. "
        "Division keeps fractions."
    )
    _arguments = AnalyzeArguments

    def _label(self, arguments: Json) -> str:
        return self.env._("Calculating")

    def _run(self, arguments: AnalyzeArguments, context: ToolContext) -> ToolResult:
        if len({name.lower() for name in arguments.tables}) < len(arguments.tables):
            raise ToolError("Two tables have the same name.")
        if any(name.lower().startswith("sqlite_") for name in arguments.tables):
            raise ToolError("A table's name cannot start with sqlite_.")
        sql = sql_text.prepare(arguments.sql, fields.Datetime.context_timestamp(self, fields.Datetime.now()))
        reader = Reader(self._access(context), context.text_size or TEXT_SIZE)
        loaders = {name: self._loader(t, reader, sql, context) for name, t in arguments.tables.items() if t.model}
        attachments = Attachments(reader.access, context)
        sheets = {name: SheetLoader(attachments, table) for name, table in arguments.tables.items() if not table.model}
        with closing(Workspace()) as workspace:
            self._load(workspace, loaders)
            for name, sheet in sheets.items():
                sheet.load(workspace, name)
            selection = workspace.select(sql, context.max_rows)
            constants = workspace.constants(sql, context.max_rows)

        rows = self._fitting([list(row) for row in selection.rows])
        is_cut = selection.is_cut or len(rows) < len(selection.rows)
        if is_cut:
            reader.cut["rows"] = f"first {len(rows)}; add them up in SQL, or page with LIMIT and OFFSET"
        used = {name: loader for name, loader in loaders.items() if name in dict(selection.read)}
        tables = {name: self._about(name, loader, selection, sql) for name, loader in used.items()}
        sheets = {name: sheet for name, sheet in sheets.items() if name in dict(selection.read)}
        tables |= {name: sheet.about() for name, sheet in sheets.items()}
        data = {"columns": selection.columns, "rows": rows, "truncated": is_cut, "tables": tables, **reader.extras()}
        figures = self._figures(selection, constants, data) if tables else []
        if not tables:
            data["notes"] = ["The SQL reads no table, so its figures are not data and must not be stated."]
            return ToolResult(data, figures=figures)
        sources: list[Source] = [query_source(loader.rows, loader.size) for loader in used.values()]
        sources += [sheet.source for sheet in sheets.values()]
        sources[0]["sql"] = arguments.sql
        parts: list[Table | Source] = [*sources[1:]]
        if arguments.show and len(rows) * len(selection.columns) > 1:
            parts.insert(0, self._draw(selection, used, reader, context))
        texts = {value for row in rows for value in row}
        links = {name: url for name, url in reader.links.items() if name in texts}
        return ToolResult(data, sources[0], links=links, parts=list(parts), figures=figures)

    def _loader(self, table: TableArguments, reader: Reader, sql: str, context: ToolContext) -> Loader:
        query = QueryArguments(**table.model_dump(include={"model", "domain", "scope", "include_archived"}))
        return Loader(self._rows(reader.access, query, context), reader, table.fields, sql)

    def _load(self, workspace: Workspace, loaders: dict[str, Loader]) -> None:
        room, found = MAX_LOADED_ROWS, {}
        for name, loader in loaders.items():
            found[name] = loader.find(room + 1)
            room -= len(found[name])
            if room < 0:
                raise ToolError(
                    f"With {name}, the tables have more than {MAX_LOADED_ROWS} rows. "
                    "Narrow the domains, or use odoo_aggregate, which has no such limit."
                )
        for name, loader in loaders.items():
            loader.load(workspace, name, found[name])

    def _about(self, name: str, loader: Loader, selection: Selection, sql: str) -> Json:
        """What the model must know of a table to read the result."""
        rows = loader.rows
        read = {key: column for key, column in loader.columns.items() if (name, key) in selection.read}
        apart_by = [column.path.name for column in read.values()]
        shown = {value for row in selection.rows for value in row}
        about: Json = {"rows": loader.size}
        for key, column in read.items():
            path = column.path
            # Loosely: in the brackets of a function that adds, at any depth.
            is_added = bool(re.search(rf"(?is)\b(sum|total|avg|median)\s*\((?:(?!\bfrom\b).)*?\b{key}\b", sql))
            if is_added and len(path.steps) == 1:
                self._review_sum(loader, path.field, apart_by)
            if path.currency_key:
                about[path.currency_key] = self._currencies(loader, path, path.currency in apart_by)
            if path.field.type in TO_MANY:
                rows.remarks.add(f"{key} is a JSON list: use json_each({key}) or json_array_length({key}).")
            for value in shown & path.field.selection.keys():
                loader.reader.show(key, path.field, value)
        if loader.has_gaps:
            rows.remarks.add("A path through a record that this user cannot read is NULL.")
        Coverage(rows, loader.size).review()
        return about | rows.summary()

    def _review_sum(self, loader: Loader, field: FieldInfo, apart_by: list[str]) -> None:
        sums, add = Sums(loader.rows), loader.rows.remarks.add
        sums.check_sign(field, apart_by)
        unit = sums.mixed_unit(field)
        if unit and not any(name.startswith(unit.name) for name in apart_by):
            way = field.hint.in_product_unit or f"a group for each {unit.name}"
            add(f"{field.name} is in several units. Use {way}.", self.env._("%s is in several units.", field.label))
        parent = field.hint.includes_children
        if parent and loader.rows.records.search_count([*loader.rows.domain, (parent, "!=", False)], limit=1):
            add(
                f"{field.name} of a record covers those under it. To count each once, keep rows without {parent}.",
                self.env._("%s of a record includes those under it, which may be counted twice.", field.label),
            )

    def _currencies(self, loader: Loader, path: Path, is_apart: bool) -> str:
        if path.currency_key == COMPANY_CURRENCY:
            return self.env.company.currency_id.name
        key = str(path.currency).replace(".", "__")
        found = self.env["res.currency"].browse(sorted(loader.currencies.get(key, ())))
        if len(found) > 1 and not is_apart:
            loader.rows.remarks.add(
                f"The amounts are in several currencies. Never add or rank them together: group by {key}__name.",
                self.env._("The amounts are in several currencies, and were not converted."),
            )
        return ", ".join(found.mapped("name"))

    def _figures(self, selection: Selection, constants: set[float], data: Json) -> list[float]:
        cells = [dict(zip(selection.columns, row, strict=True)) for row in data["rows"]]
        figures = [figure for figure in Evidence.of(cells).figures if figure not in constants]
        return [*figures, len(cells), *(table["rows"] for table in data["tables"].values())]

    def _draw(self, selection: Selection, loaders: dict[str, Loader], reader: Reader, context: ToolContext) -> Table:
        known = {key: column for loader in loaders.values() for key, column in loader.columns.items()}
        headings = []
        for index, name in enumerate(selection.columns):
            values = [row[index] for row in selection.rows if row[index] is not None]
            headings.append(self._heading(str(index), name, known.get(name), values))
        rows = [{str(index): value for index, value in enumerate(row)} for row in selection.rows]
        table = self._tables(context).table(headings, rows, selection.is_cut)
        links = reader.links
        for cell in (cell for row in table["rows"] for cell in row if cell["text"] in links):
            cell["url"] = links[cell["text"]]
        return table

    def _heading(self, key: str, name: str, column: Column | None, values: list) -> Heading:
        """An alias may take a column's name, so only the label and the choices of its field are trusted."""
        is_figure = all(isinstance(value, int | float) for value in values)
        is_id = name == "id" or name.endswith("_id")
        field = FieldInfo(name, "float" if is_figure and not is_id else "char", name)
        if values and all(isinstance(value, str) and _is_moment(value) for value in values):
            field = replace(field, type="datetime")
        if not column:
            words = " ".join(name.replace("_", " ").split())
            return Heading(key, words[:1].upper() + words[1:], field)
        return Heading(key, column.path.label, replace(field, selection=column.path.field.selection))


def _is_moment(text: str) -> bool:
    try:
        return bool(re.fullmatch(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?", text) and datetime.fromisoformat(text))
    except ValueError:
        return False
