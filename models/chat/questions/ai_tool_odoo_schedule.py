from datetime import time
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from odoo import models
from odoo.exceptions import UserError

from ....core.flow import Json, ToolError, ToolResult
from ....core.questions.moving_days import DAYS_A_WEEK
from ....core.questions.repeats import pattern_for
from ....core.text import shorten
from ....core.tools.arguments import Arguments, Name
from ....core.tools.context import ToolContext
from ....core.tools.kinds import Figure, Kind
from ..ai_message import QUERY_TOOLS
from . import pinning
from .ai_sam_question import MAX_NAME_LENGTH
from .alerts import Alert


def _with_minutes(value: object) -> object:
    hour, _colon, minute = str(value).partition(":")
    return f"{hour:0>2}:{minute or '00'}"


class ScheduleArguments(Arguments):
    name: Name
    schedule: Literal["hourly", "daily", "weekly", "monthly"]
    day: Annotated[int, Field(ge=1, le=31), WithJsonSchema({"type": "integer", "description": "Monday is 1"})] = 1
    at: Annotated[time, BeforeValidator(_with_minutes), WithJsonSchema({"type": "string"})] = time(8)
    only_new_rows: bool = False


class AiToolOdooSchedule(models.AbstractModel):
    _name = "ai.tool.odoo_schedule"
    _inherit = ["ai.sam.tool"]
    _description = "SAM Tool: Schedule"

    _purpose = "Propose to send the user the latest query's result regularly, or as an alert. To share, they click Pin."
    _arguments = ScheduleArguments
    _readonly = False  # it only reads, but through tools that set their own limits

    def _is_available(self) -> bool:
        return "mail.thread" in self.env

    def _label(self, arguments: Json) -> str:
        return self.env._("Preparing a schedule")

    def _run(self, arguments: ScheduleArguments, context: ToolContext) -> ToolResult:
        if arguments.schedule == "weekly" and arguments.day > DAYS_A_WEEK:
            raise ToolError("For a weekly schedule, day is 1 (Monday) to 7 (Sunday).")
        values = pinning.values_of(self._latest_query(context))
        del values["reply_id"]
        values |= {
            "name": shorten(arguments.name.strip(), MAX_NAME_LENGTH) or values["name"],
            "schedule": arguments.schedule,
            "notify": "new_rows" if arguments.only_new_rows else "always",
            "pattern": str(pattern_for(arguments.day, arguments.at)),
        }
        question = self.env["ai.sam.question"].new(values | {"user_id": self.env.uid, "follows_calendar": True})
        notes = list(filter(None, [question.dates_note, question.schedule_note]))  # a query empties the cache
        try:
            query = question._query()
            news = Alert(query).news([]) if arguments.only_new_rows else None
            parts = news.parts if news else query.parts(query.call())
        except UserError as error:
            raise ToolError(f"{error} Tell the user so, or narrow the query.") from None
        details = [part["label"] for part in parts if part["type"] == "source"] + notes
        if news and news.count:
            details.append(self.env._("The rows that match when you confirm do not count as new."))
        status = "Nothing is scheduled until the user confirms the card. The messages go to the user alone."
        figures = [Figure(number, Kind.NUMBER) for number in (arguments.day, arguments.at.hour)]
        card = {"type": "schedule", "values": values, "details": details}
        return ToolResult({"status": status, "card": details}, parts=[card], figures=figures)

    def _latest_query(self, context: ToolContext) -> Any:
        question = self.env["ai.message"].browse(context.question_id)
        for asked in question + question.conversation_id._questions(pinning.EARLIER_QUESTIONS, before=question.id):
            replies = asked.reply_ids[::-1]
            for place, reply in enumerate(replies):
                if not reply.step or reply._call().get("name") not in dict(QUERY_TOOLS):
                    continue
                if not reply._query():
                    raise ToolError("The latest query failed. Mend it, then call this again.")
                if not pinning.can_pin(reply):
                    raise ToolError("A query of a file cannot be scheduled. Tell the user so.")
                if replies[place + 1 : place + 2]._query():
                    raise ToolError(
                        "Several queries ran together, so it is unclear which is meant. "
                        "For each schedule, call its query again and this tool right after it."
                    )
                return reply
        raise ToolError("Run the query first, with odoo_search, odoo_aggregate, odoo_analyze or odoo_report.")
