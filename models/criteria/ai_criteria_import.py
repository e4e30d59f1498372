import base64
from collections.abc import Iterator
from typing import Any

from odoo import api, fields, models
from odoo.exceptions import UserError

from ...core.criteria.sheet import HEADERS, Column, Content, Row, find_table, read_table
from ...core.flow import Json
from ..tools.errors import for_user

FILE_LIMIT = 1  # megabytes
SEPARATORS = ",;\t|"
PREVIEWED = 50  # names


class AiCriteriaImport(models.TransientModel):
    """Odoo's importer reads the file, but does not load it: it would take an ID column for records to overwrite."""

    _name = "ai.criteria.import"
    _description = "Import Criteria from a File"

    evaluation_id = fields.Many2one("ai.evaluation", "Project", required=True, ondelete="cascade")
    file = fields.Binary(attachment=False)
    file_name = fields.Char()
    preview = fields.Text("Criteria", compute="_compute_preview")
    ignored = fields.Char("Columns Not Read", compute="_compute_preview")
    problem = fields.Char(compute="_compute_preview")

    @api.depends("file", "file_name")
    def _compute_preview(self) -> None:
        self.update({"preview": False, "ignored": False, "problem": False})
        for wizard in self.filtered("file_name"):
            try:
                contents, ignored = wizard._read_criteria()
            except UserError as error:
                wizard.problem = str(error)
                continue
            wizard.preview = "\n".join(content["name"] for content in contents[:PREVIEWED])
            wizard.ignored = ", ".join(ignored)

    def action_import(self) -> Json:
        contents, _ignored = self.ensure_one()._read_criteria()
        return self.evaluation_id._add_and_report(contents)

    def _read_criteria(self) -> tuple[list[Content], list[str]]:
        """The file's criteria, and the titles of its other columns."""
        described = self.env["ai.criterion"].fields_get(list(HEADERS), ["string", "selection"])
        columns = {
            name: Column(described[name]["string"], dict(described[name].get("selection", ()))) for name in HEADERS
        }
        with for_user(self.env):
            table = find_table(self._readings(), columns)
            return read_table(table, columns), table.ignored

    def _readings(self) -> Iterator[list[Row]]:
        """The rows of each sheet, or of a text with each separator. Odoo finds none if there is a title line."""
        content = base64.b64decode(self.with_context(bin_size=False).file or b"")
        if not content.strip():
            raise UserError(self.env._("The file is empty."))
        if len(content) > FILE_LIMIT * 1024 * 1024:
            raise UserError(self.env._("The file is too large: the limit is %s MB.", FILE_LIMIT))
        if "base_import.import" not in self.env:
            raise UserError(self.env._("To import a file, install Odoo's module 'Base import'."))
        values = {"file": content, "file_name": (self.file_name or "").lower(), "file_type": "text/csv"}
        importer = self.env["base_import.import"].new(values)
        options: Json = {"separator": SEPARATORS[0]}
        yield self._rows(importer, options)
        if "sheets" in options:
            yield from (self._rows(importer, {"sheet": sheet}) for sheet in options["sheets"][1:])
        else:
            yield from (self._rows(importer, options | {"separator": other}) for other in SEPARATORS[1:])

    def _rows(self, importer: Any, options: Json) -> list[Row]:
        options["quoting"] = '"'
        try:
            return importer._read_file(options)[1]
        except Exception as error:  # Each format's reader has errors of its own.
            cause = getattr(error, "message", error)
            raise UserError(self.env._("The file cannot be read. Save it again as XLSX or CSV. %s", cause)) from error
