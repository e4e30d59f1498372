import base64

from odoo import api, fields, models
from odoo.exceptions import UserError
from odoo.fields import Command

from ...core.criteria.sheet import HEADERS, Column, Content, Table, find_table, read_table
from ...core.files.layout import quote
from ...core.files.limits import MEGABYTE, READING_SECONDS, FileError, check_size
from ...core.files.reading import run
from ...core.files.shapes import Grid, Row
from ...core.flow import Json
from ..tools.errors import for_user

PREVIEWED = 100  # more than a project can take


class AiCriteriaImport(models.TransientModel):
    """Not Odoo's importer, which would take an ID column for records to overwrite."""

    _name = "ai.criteria.import"
    _description = "Import Criteria from a File"

    evaluation_id = fields.Many2one("ai.evaluation", "Project", required=True, ondelete="cascade")
    file = fields.Binary(attachment=False)
    file_name = fields.Char()
    reading = fields.Json(compute="_compute_reading", help="The file's sheets, or why it cannot be read.")
    sheet_ids = fields.One2many(
        "ai.criteria.import.sheet", "import_id", "Sheets", compute="_compute_sheet_ids", store=True, readonly=False
    )
    with_totals = fields.Boolean("Import Totals Too")
    preview = fields.Html(compute="_compute_preview")
    ignored = fields.Char("Columns Not Read", compute="_compute_preview")
    left_out = fields.Char("Rows Taken for Totals", compute="_compute_preview")
    problem = fields.Char(compute="_compute_preview")

    @api.depends("file")
    def _compute_reading(self) -> None:
        for wizard in self:
            content = base64.b64decode(wizard.with_context(bin_size=False).file or b"")
            try:
                check_size(len(content), MEGABYTE)
                grids = run("grids", content, READING_SECONDS, country=self.env.company.country_code or "")
                wizard.reading = {"grids": grids}
            except FileError as error:
                wizard.reading = {"grids": [], "problem": error.text.translate(self.env._)}

    @api.depends("file")
    def _compute_sheet_ids(self) -> None:
        for wizard in self:
            tables = wizard._tables()
            shown = {name: table for name, table in tables.items() if table and not table.grid.is_hidden}
            # Sheets with different columns may list different things, so the user says which hold criteria.
            are_alike = len({str(table.header.cells).casefold() for table in shown.values()}) == 1
            sheets = [
                {"name": name, "is_chosen": are_alike and name in shown, "header": table and quote([table.header])}
                for name, table in tables.items()
            ]
            wizard.sheet_ids = [Command.clear(), *(Command.create(sheet) for sheet in sheets if sheet["name"])]

    @api.depends("file", "sheet_ids.is_chosen", "with_totals")
    def _compute_preview(self) -> None:
        self.update({"preview": False, "ignored": False, "left_out": False, "problem": False})
        for wizard in self.filtered("file_name"):
            try:
                contents, ignored, left_out = wizard._read_criteria()
            except UserError as error:
                wizard.problem = str(error)
                continue
            defaults = self.env["ai.criterion"].default_get(list(HEADERS))
            values = {"columns": self._columns(), "rows": [defaults | content for content in contents[:PREVIEWED]]}
            wizard.preview = self.env["ir.qweb"]._render("ai_sam_base.criteria_import_preview", values)
            wizard.update({"ignored": ", ".join(dict.fromkeys(ignored)), "left_out": quote(left_out)})

    def action_import(self) -> Json:
        return self.evaluation_id._add_and_report(self.ensure_one()._read_criteria()[0])

    def _columns(self) -> dict[str, Column]:
        described = self.env["ai.criterion"].fields_get(list(HEADERS), ["string", "selection"])
        return {name: Column(described[name]["string"], dict(described[name].get("selection", ()))) for name in HEADERS}

    def _tables(self) -> dict[str, Table | None]:
        """By the name of each filled sheet. A CSV's is empty."""
        grids = [Grid(name, [Row(*row) for row in rows], *more) for name, rows, *more in self.reading["grids"] if rows]
        return {grid.name: find_table(grid, self._columns()) for grid in grids}

    def _read_criteria(self) -> tuple[list[Content], list[str], list[Row]]:
        """The criteria of the chosen sheets, the titles of their other columns, and the rows that were left out."""
        columns, tables = self._columns(), self._tables()
        if not any(tables.values()):
            labels = ", ".join(column.label for column in columns.values())
            advice = self.env._("The file has no header row. Name its columns %s; only the first is needed.", labels)
            raise UserError(self.reading.get("problem", advice))
        names = ["", *self.sheet_ids.filtered("is_chosen").mapped("name")]
        if not (chosen := [table for name, table in tables.items() if table and name in names]):
            raise UserError(self.env._("Tick the sheets that hold criteria."))
        contents, ignored, left_out = [], [], []
        for table in chosen:
            with for_user(self.env):
                found, totals = read_table(table, columns, self.with_totals)
            contents += found
            ignored += table.ignored
            left_out += totals
        if not contents:
            raise UserError(self.env._("The file has no criteria under its header."))
        return contents, ignored, left_out


class AiCriteriaImportSheet(models.TransientModel):
    _name = "ai.criteria.import.sheet"
    _description = "Sheet of a Criteria File"

    import_id = fields.Many2one("ai.criteria.import", "Dialog", required=True, ondelete="cascade")
    is_chosen = fields.Boolean("Import")
    name = fields.Char("Sheet")
    header = fields.Char("Header Row")
