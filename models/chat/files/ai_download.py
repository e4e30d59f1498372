import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime

from odoo import fields, models
from odoo.exceptions import AccessError, UserError

from ....core.files.workbook import Content, write_workbook
from ....core.flow import Json, Part, ToolResult
from ....core.parts import Cell
from ..ai_message import AiMessage

MAX_ROWS = 50_000
MAX_SECONDS = 60
TEXT_SIZE = 30_000
# The tools that can give all their rows, and the arguments that ask for them.
WHOLE: dict[str, Json] = {
    "odoo_search": {"limit": MAX_ROWS, "offset": 0},
    "odoo_aggregate": {"limit": MAX_ROWS, "chart": None},
    "odoo_analyze": {},
    "odoo_report": {},
}
PAGE = {"limit", "offset"}


class AiDownload(models.AbstractModel):
    """A table of an answer as XLSX. Its call runs again, so today's rights and exclusions hold."""

    _name = "ai.download"
    _description = "SAM Download"

    def _url_for(self, reply: AiMessage) -> str | None:
        if self._may_export() and reply._call().get("name") in WHOLE:
            return f"/sam/download/{reply.id}"
        return None

    def _workbook(self, message_id: int) -> tuple[str, bytes]:
        """The file's name and content."""
        self.env["ai.panel"]._check_user()
        reply = self.env["ai.message"].search([("id", "=", message_id), ("role", "=", "tool")])
        if not self._may_export():
            raise AccessError(self.env._("You may not export data. An administrator can allow it."))
        if not reply or not self._url_for(reply):
            raise AccessError(self.env._("This table does not exist, or is not yours."))
        result = self._run_again(reply)
        table = next((part for part in result.parts if part["type"] == "table"), None)
        if result.failed or not result.source:
            raise UserError(self.env._("The query no longer works. %s", result.data.get("error", "")))
        if not table:
            raise UserError(self.env._("The query no longer finds any rows."))
        if table["is_cut"] and not self._is_ranking(reply):
            raise self._too_many_rows()
        sheets = [(self.env._("Rows"), self._rows(table)), (self.env._("Query"), list(self._about(reply, result)))]
        return f"{result.source['name'][:80]}.xlsx", write_workbook(sheets)

    def _may_export(self) -> bool:
        return self.env.user._is_admin() or self.env.user.has_group("base.group_allow_export")

    def _is_ranking(self, reply: AiMessage) -> bool:
        """Of a top three, the three are all the rows. An analysis has its limit in its SQL."""
        return "whole" in (reply.step["source"] or {}) and reply._call()["name"] != "odoo_analyze"

    def _run_again(self, reply: AiMessage) -> ToolResult:
        call, earlier, toolbox = reply._call(), json.loads(reply.content), self.env["ai.toolbox"]
        is_ranking = self._is_ranking(reply)
        if "records" in earlier and earlier["total"] > MAX_ROWS and not is_ranking:
            raise self._too_many_rows()
        context = reply.question_id._tool_context()
        seconds = max(MAX_SECONDS, toolbox._timeout())
        context = replace(context, is_download=True, max_rows=MAX_ROWS, text_size=TEXT_SIZE, seconds=seconds)
        context.file_ids = reply.conversation_id.file_ids.attachment_id.ids
        whole = {key: value for key, value in WHOLE[call["name"]].items() if not (is_ranking and key in PAGE)}
        arguments = json.loads(call["arguments"]) | whole
        arguments.pop("show", None)
        return toolbox._call(call["name"], arguments, context)

    def _too_many_rows(self) -> UserError:
        return UserError(self.env._("A download holds at most %s rows. Open the source, and export there.", MAX_ROWS))

    def _rows(self, table: Part) -> list[list[Content]]:
        """A column of amounts is followed by one of their currencies."""
        columns: list[list[Content]] = []
        for index, column in enumerate(table["columns"]):
            cells = [row[index] for row in (*table["rows"], *table["totals"])]
            columns.append([column["label"], *map(_content, cells)])
            if any(cell.get("currency") for cell in cells):
                columns.append([self.env._("Currency"), *(cell.get("currency") for cell in cells)])
        return [list(row) for row in zip(*columns, strict=True)]

    def _about(self, reply: AiMessage, result: ToolResult) -> Iterator[list[Content]]:
        env = self.env
        now = fields.Datetime.context_timestamp(self, fields.Datetime.now())
        yield [env._("Question"), reply.question_id.content]
        for source in (result.source, *result.parts):
            if source and source["type"] == "source":
                yield [env._("Query"), source["label"]]
                yield from ([env._("Caution"), caution] for caution in source.get("cautions", ()))
                if "sql" in source:
                    yield ["SQL", source["sql"]]
        for name, cut in result.data.get("cut", {}).items():
            if name not in ("records", "groups", "rows", "fields"):
                yield [env._("Shortened"), f"{name}: {cut}"]
        yield [env._("Downloaded"), now.replace(tzinfo=None)]
        yield [env._("Time zone"), str(now.tzinfo)]


class AiExchange(models.AbstractModel):
    _inherit = "ai.exchange"

    def _of(self, question: AiMessage) -> Json:
        exchange = super()._of(question)
        # Once, since each read of a JSON field copies it.
        parts_of = {reply: (reply.step or {}).get("parts", ()) for reply in question.reply_ids}
        for part in exchange["parts"]:
            if part["type"] in ("table", "chart"):
                reply = next((reply for reply, parts in parts_of.items() if part in parts), None)
                if url := reply and self.env["ai.download"]._url_for(reply):
                    part["download"] = url
        return exchange


def _content(cell: Cell) -> Content:
    if moment := cell.get("moment"):
        return datetime.fromisoformat(moment) if " " in moment else date.fromisoformat(moment)
    return cell.get("value", cell["text"] or None)
