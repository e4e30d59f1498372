from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from odoo import fields, models
from odoo.fields import Domain

from ...core.flow import Json, ToolError, ToolResult
from ...core.parts import Source, Table
from ...core.schema import FieldInfo
from ...core.tools import stated
from ...core.tools.arguments import AnalyzeArguments, QueryArguments, TableArguments
from ...core.tools.context import ToolContext
from ...core.tools.kinds import Figure, Kind
from ...core.tools.sql.dates import type_of_text
from ...core.tools.sql.guards import Guards
from ...core.tools.sql.meaning import Aspect, Meaning, Type
from ...core.tools.sql.statement import Statement
from ...core.tools.workspace import Selection, Workspace
from ..location.records.reader import Reader
from .query.analysis import AnalysedTable
from .query.attachments import Attachments
from .query.groups import nouns_for
from .query.loading import Column, Loader
from .query.sheets import SheetLoader
from .query.sources import narrowed, query_source
from .query.tables import Heading

MAX_LOADED_ROWS = 1_000_000
TEXT_SIZE = 5000


@dataclass(frozen=True)
class Analysis:
    statement: Statement
    reader: Reader
    tables: dict[str, AnalysedTable]
    sheets: dict[str, SheetLoader]
    selection: Selection


class AiToolOdooAnalyze(models.AbstractModel):
    _name = "ai.tool.odoo_analyze"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: Analyze"

    _purpose = (
        "Load records as tables and run one SQLite SELECT: ratios, median(), differences, HAVING, comparing fields, "
        "joins. Columns are id and the fields, with __ for dots; a link is an id, named in <field>__name. "
        "Division keeps fractions; a date minus a date is days."
    )
    _arguments = AnalyzeArguments

    def _label(self, arguments: Json) -> str:
        return self.env._("Calculating")

    def _models_in(self, arguments: AnalyzeArguments) -> list[str | None]:
        return [table.model for table in arguments.tables.values()]

    def _select(self, arguments: AnalyzeArguments, context: ToolContext, limit: int) -> Analysis:
        if len({name.lower() for name in arguments.tables}) < len(arguments.tables):
            raise ToolError("Two tables have the same name.")
        if any(name.lower().startswith("sqlite_") for name in arguments.tables):
            raise ToolError("A table's name cannot start with sqlite_.")
        statement = Statement(arguments.sql, fields.Datetime.context_timestamp(self, fields.Datetime.now()))
        reader = Reader(self._access(context), context.text_size or TEXT_SIZE)
        given = arguments.tables.items()
        loaders = {name: self._loader(table, reader, statement, context) for name, table in given if table.model}
        attachments = Attachments(reader.access, context)
        sheets = {name: SheetLoader(attachments, table, statement) for name, table in given if not table.model}
        tables = {name: AnalysedTable(name, loader, statement) for name, loader in loaders.items()}
        with closing(Workspace()) as workspace:
            self._load(workspace, loaders)
            for name, sheet in sheets.items():
                sheet.load(workspace, name)
            columns = {name: loader.meanings() for name, loader in loaders.items()}
            statement.bind(columns | {name: sheet.meanings() for name, sheet in sheets.items()})
            for table in tables.values():
                table.check_conditions()
            self._guard(statement, tables, workspace)
            statement.trace(set(loaders))
            selection = workspace.select(statement.sql(), limit, is_traced=bool(statement.traced))
        return Analysis(statement, reader, tables, sheets, selection)

    def _run(self, arguments: AnalyzeArguments, context: ToolContext) -> ToolResult:
        analysis = self._select(arguments, context, context.max_rows)
        statement, reader, tables, selection = analysis.statement, analysis.reader, analysis.tables, analysis.selection
        rows = self._fitting([list(row) for row in selection.rows])
        is_cut = selection.is_cut or len(rows) < len(selection.rows)
        if is_cut:
            reader.cut["rows"] = f"first {len(rows)}; add them up in SQL, or page with LIMIT and OFFSET"
        used = {name: table.loader for name, table in tables.items() if name in dict(selection.read)}
        sheets = {name: sheet for name, sheet in analysis.sheets.items() if name in dict(selection.read)}
        about = {name: tables[name].about(selection) for name in used}
        about |= {name: sheet.about() for name, sheet in sheets.items()}
        data = {"columns": selection.columns, "rows": rows, "truncated": is_cut, "tables": about, **reader.extras()}
        meanings = statement.meanings(selection.columns)
        if not about or (rows and not any(meaning.has_data for meaning in meanings)):
            data["notes"] = ["The SQL takes no value from a table, so its figures are not data and must not be stated."]
        if not about:
            return ToolResult(data, figures=[])
        figures = [
            *stated.of_analysis(rows, meanings, statement.reading.tests),
            *(Figure(one.sheet.size, Kind.COUNT) for one in sheets.values()),
        ]
        for loader in used.values():
            # Beside other tables, one may be a mere list of teams or stages.
            counted = loader.rows.model.label if len(about) > 1 else ""
            figures += [Figure(loader.size, Kind.COUNT, of=counted), *loader.rows.remarks.figures]
        if not is_cut:
            figures += self._size(statement, tables, len(rows))
        sources = [self._source(name, loader, statement, selection) for name, loader in used.items()]
        sources += [sheet.source for sheet in sheets.values()]
        sources[0]["sql"] = arguments.sql
        self._name_constants(sources[0], meanings)
        parts: list[Table | Source] = [*sources[1:]]
        if arguments.show and len(rows) * len(selection.columns) > 1:
            parts.insert(0, self._draw(selection, meanings, used, reader, context))
        texts = {value for row in rows for value in row}
        links = {name: url for name, url in reader.links.items() if name in texts}
        return ToolResult(
            data, sources[0], links=links, parts=list(parts), figures=figures, names=stated.names_in(rows, meanings)
        )

    def _loader(self, table: TableArguments, reader: Reader, statement: Statement, context: ToolContext) -> Loader:
        query = QueryArguments(**table.model_dump(include={"model", "domain", "scope", "terms", "include_archived"}))
        return Loader(self._rows(reader.access, query, context), reader, table.fields, statement.may_read)

    def _load(self, workspace: Workspace, loaders: dict[str, Loader]) -> None:
        room = MAX_LOADED_ROWS
        for name, loader in loaders.items():
            room -= loader.rows.count(room + 1)
            if room < 0:
                raise ToolError(
                    f"With {name}, the tables have more than {MAX_LOADED_ROWS} rows. "
                    "Narrow the domains, or use odoo_aggregate, which has no such limit."
                )
        for name, loader in loaders.items():
            loader.load(workspace, name)

    def _guard(self, statement: Statement, tables: dict[str, AnalysedTable], workspace: Workspace) -> None:
        guards = Guards(statement.reading)
        for addition in statement.reading.additions:
            if not (hazard := tables[addition.risk.table].hazard(addition)):
                continue
            refusal = f"This {addition.node.name}() would be wrong: {hazard.advice}"
            if guards.can_follow(addition):
                guards.add(addition, workspace.checks.add(hazard.holds_for, refusal))
            elif addition.risk.aspect != Aspect.REPEAT:  # DISTINCT and UNION are how SQL undoes a repeat
                raise ToolError(f"{refusal} Or narrow the table's domain, or add up in the SELECT that reads it.")

    def _size(self, statement: Statement, tables: dict[str, AnalysedTable], size: int) -> Iterator[Figure]:
        if statement.lists_all_rows:
            yield Figure(size, Kind.COUNT)
        elif (key := statement.only_group) and key.table in tables:
            column = tables[key.table].loader.columns.get(key.column)
            if column and column.path.field.type in ("many2one", "selection"):
                yield Figure(size, Kind.NUMBER, of=nouns_for(self.env, column.path.field))

    def _source(self, name: str, loader: Loader, statement: Statement, selection: Selection) -> Source:
        source = query_source(loader.rows, loader.size)
        if name != statement.traced or not selection.ids or len(selection.ids) == loader.size:
            return source
        known = [(loader.columns.get(key), down) for key, down in statement.order]
        order = [(column.path, down) for column, down in known if column]
        return narrowed(self.env, source, Domain("id", "in", selection.ids), len(selection.ids), loader.size, order)

    def _name_constants(self, source: Source, meanings: list[Meaning]) -> None:
        """The table's cells cannot be marked, since only the conversation knows where such a number came from."""
        constants = {constant for meaning in meanings if meaning.type == Type.NUMBER for constant in meaning.constants}
        if constants:
            numbers = ", ".join(f"{constant:.12g}" for constant in sorted(constants))
            caution = self.env._("These numbers were written into the calculation: %s.", numbers)
            source["cautions"] = [*source.get("cautions", ()), caution]

    def _draw(
        self,
        selection: Selection,
        meanings: list[Meaning],
        loaders: dict[str, Loader],
        reader: Reader,
        context: ToolContext,
    ) -> Table:
        known = {key: column for loader in loaders.values() for key, column in loader.columns.items()}
        headings = []
        for index, (name, meaning) in enumerate(zip(selection.columns, meanings, strict=True)):
            values = [row[index] for row in selection.rows if row[index] is not None]
            headings.append(self._heading(str(index), name, known.get(name), meaning, values))
        rows = [{str(index): value for index, value in enumerate(row)} for row in selection.rows]
        table = self._tables(context).table(headings, rows, selection.is_cut)
        links = reader.links
        for cell in (cell for row in table["rows"] for cell in row if cell["text"] in links):
            cell["url"] = links[cell["text"]]
        return table

    def _heading(self, key: str, name: str, column: Column | None, meaning: Meaning, values: list) -> Heading:
        """An alias may take a column's name, so only the label and the choices of its field are trusted."""
        is_figure = all(isinstance(value, int | float) for value in values)
        is_id = name == "id" or name.endswith("_id")
        is_share = meaning.kind == Kind.SHARE and meaning.hundreds == 1
        field = FieldInfo(name, "float" if is_figure and not is_id else "char", name, is_share=is_share)
        if meaning.is_temporal and meaning.has_data and all(type_of_text(str(one)) != Type.TEXT for one in values):
            field = replace(field, type="datetime")
        if not column:
            words = " ".join(name.replace("_", " ").split())
            return Heading(key, words[:1].upper() + words[1:], field)
        return Heading(key, column.path.label, replace(field, selection=column.path.field.selection))
