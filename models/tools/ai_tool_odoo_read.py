import math

from odoo import models
from odoo.fields import Domain

from ...core.flow import Json, ToolError, ToolResult
from ...core.location.url import to_id
from ...core.paths import Path
from ...core.schema import ModelInfo
from ...core.text import to_json
from ...core.tools import stated
from ...core.tools.arguments import ReadArguments
from ...core.tools.context import ToolContext
from ..location.records.access import Access
from ..location.records.reader import Reader
from .query.attachments import Attachments
from .query.sources import source

DEFAULT_FIELDS = 25
DEFAULT_TEXT_FIELDS = 3
MAX_LINE_COLUMNS = 12
TEXT_SIZE = 1500
FIRST_BATCH_SIZE = 5
ATTACHMENTS = "attachments"
HISTORY_FIELDS = ("activity_ids", "message_ids")


class AiToolOdooRead(models.AbstractModel):
    _name = "ai.tool.odoo_read"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: Read"

    _purpose = "Read records by id. Without fields: the main fields, lines, activities and recent messages."
    _arguments = ReadArguments

    def _label(self, arguments: Json) -> str:
        return self.env._("Reading %s", self._subject(arguments))

    def _run(self, arguments: ReadArguments, context: ToolContext) -> ToolResult:
        access = self._access(context)
        model, reader = access.require(arguments.model), Reader(access, TEXT_SIZE)
        names = arguments.fields or [*self._overview(access, model), ATTACHMENTS]
        paths = reader.paths(model, [name for name in names if name != ATTACHMENTS or name in model.fields])
        reader.columns = self._columns(access, model)
        screen = context.screen_of(model.name)
        records = self.env[model.name].with_context(**screen.view_context if screen else {})
        wanted = list(dict.fromkeys(arguments.ids))
        domain = access.hidden_documents(model) & Domain("id", "in", list(filter(to_id, wanted)))
        found = set(records.with_context(active_test=False).search(domain).ids)
        # The same words for a missing record as for a forbidden one, whose existence is not the user's to know.
        unseen = (
            f"{model.name} ids {[id_ for id_ in wanted if id_ not in found]} are not among those this user can see."
        )
        if not found:
            raise ToolError(f"{unseen} Find ids with odoo_search.")
        rows = self._read_what_fits(reader, records.browse(id_ for id_ in wanted if id_ in found), paths)
        if len(rows) < len(found):
            reader.cut["records"] = f"first {len(rows)} of {len(found)}; ask for fewer ids or fields"
        if ATTACHMENTS in names and ATTACHMENTS not in model.fields:
            Attachments(access, context).add_to(model.name, rows)
        if not arguments.fields:
            reader.cut["fields"] = "only the main ones; name others in fields"
        notes = [unseen] if len(found) < len(wanted) else []
        notes += [f"{path.name}: {path.field.hint.note}" for path in paths if path.field.hint.is_online_only]
        data = {"records": rows, **({"notes": notes} if notes else {}), **reader.extras()}
        subject = f"{model.label} {rows[0]['display_name'] or ''}".strip() if len(rows) == 1 else model.label
        shown = [["id", "in", [row["id"] for row in rows]]]
        origin = source(self.env, subject, model.name, shown, len(rows), {"active_test": False})
        figures = list(stated.of_records(access.schema, model, rows, reader.cut))
        return ToolResult(data, origin, links=reader.links, figures=figures)

    def _read_what_fits(self, reader: Reader, records: models.BaseModel, paths: list[Path]) -> list[Json]:
        """Each list of each record costs a query, so the rows read so far tell how many more are worth reading."""
        room = self.env["ai.settings"]._profile().result_characters
        rows: list[Json] = []
        count = FIRST_BATCH_SIZE
        while batch := records.browse(records.ids[len(rows) : count]):
            rows += reader.rows(batch, paths)
            count = math.ceil(len(rows) * room / len(to_json(rows)))
        return self._fitting(rows)

    def _overview(self, access: Access, model: ModelInfo) -> list[str]:
        layout = self.env["ai.schema"]._layout(model)
        texts = [
            name for name in layout.ranked if model.fields[name].type in ("html", "text") and model.fields[name].stored
        ]
        lists = [name for name in (*layout.lines, *HISTORY_FIELDS) if name in model.fields]
        lists = [name for name in lists if access.schema(str(model.fields[name].relation))]
        properties = [field.name for field in model.fields.values() if field.type == "properties"]
        names = [*self._main_fields(access, model, DEFAULT_FIELDS), *texts[:DEFAULT_TEXT_FIELDS], *properties, *lists]
        return [name for name in names if not model.fields[name].is_private]

    def _columns(self, access: Access, model: ModelInfo) -> dict[str, list[str]]:
        """A document's lines have the columns that its form shows."""
        columns = {}
        for name, shown in self.env["ai.schema"]._layout(model).lines.items():
            if lines := access.schema(str(model.fields[name].relation)):
                fields = [lines.fields[column] for column in shown if column in lines.fields]
                fields = [field for field in fields if field.stored and field.type not in ("binary", "json", "html")]
                fields = [field for field in fields if not field.is_private]
                units = [field.unit_field for field in fields if field.unit_field in lines.fields]
                names = [field.name for field in fields if field.name != "sequence"][:MAX_LINE_COLUMNS]
                columns[name] = list(dict.fromkeys([*names, *map(str, units)]))
        return columns
