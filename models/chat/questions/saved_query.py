"""A saved call of a data tool, as it runs today for one user. No model takes part."""

import json
import time
from dataclasses import replace

from odoo import fields
from odoo.api import Environment
from odoo.exceptions import UserError

from ....core.chat.likeness import queries_in, with_user
from ....core.flow import Json, Part, ToolResult
from ....core.location.place import as_context
from ....core.parts import Cell, Column, Table
from ....core.questions.moving_days import moved
from ....core.tools.context import ToolContext
from ...location.records.access import Access
from ..sql.wording import Wording


class TooSlowError(UserError):
    def __init__(self, env: Environment, seconds: float) -> None:
        super().__init__(env._("The query took more than %s seconds.", f"{seconds:g}"))


class SavedQuery:
    """``location`` is the screen that it was asked on, and ``moving_days`` are by its key or by "arguments"."""

    def __init__(
        self, env: Environment, tool: str, arguments: Json, location: Json, moving_days: Json | None = None
    ) -> None:
        self.env = env["ai.sam.user"]._env(location.get("company_ids"))
        self.tool, today = tool, fields.Date.context_today(self.env["base"])
        given = {key: value for key, value in arguments.items() if value is not None}
        current = {"arguments": given, "search_domain": location.get("search_domain")}
        for key, days in (moving_days or {}).items():
            current[key] = json.loads(moved(json.dumps(current[key]), days, today))
        self.arguments = with_user(current["arguments"], self.env.uid)
        self.location = location | {"search_domain": current["search_domain"]}

    def context(self) -> ToolContext:
        """Raises where the user can no longer see what it is about."""
        env, screen = self.env, None
        env["ai.panel"]._check_user()
        access = Access(env)
        named = [self.location.get("model"), *(query["model"] for query in queries_in(self.arguments))]
        if not all(access.schema(str(model)) for model in named if model):
            raise UserError(env._("You may not read the records that this question is about."))
        if self.location.get("model"):
            screen = env["ai.location.resolver"]._locate(as_context(self.location))
            if self.location.get("record_id") and not screen.record_id:
                raise UserError(env._("The record that this question is about is gone, or you may not read it."))
            screen.is_saved = True
        return env["ai.toolbox"]._tool_context(screen, is_admitted=True)

    def call(self, seconds: float | None = None, max_rows: int | None = None, **arguments: object) -> ToolResult:
        """``arguments`` replace the saved ones, and None removes one."""
        toolbox, context = self.env["ai.toolbox"], self.context()
        seconds = seconds or toolbox._timeout()
        context = replace(context, seconds=seconds, max_rows=max_rows or context.max_rows)
        started = time.monotonic()
        result = toolbox._call(self.tool, self.arguments | arguments, context)
        if result.failed and time.monotonic() - started >= seconds:
            raise TooSlowError(self.env, seconds)
        if result.failed:
            raise UserError(self.env._("The query no longer works. %s", result.data["error"]))
        return result

    def parts(self, result: ToolResult) -> list[Part]:
        """With a table for a mere total too, which in a chat is the answer's text."""
        parts = [*result.parts, *filter(None, [result.source])]
        if table_in(parts):
            return parts
        values = Wording(self.env, {"arguments": self.arguments}, result).values() if self.tool != "odoo_report" else []
        if not values:
            return parts
        unnamed = self.env._("Result") if self.tool == "odoo_analyze" else self.env._("Count")
        is_text = any(isinstance(value, str) for row in result.data.get("rows", ()) for value in row)
        columns = [Column(label=label or unnamed, is_number=not is_text) for label, _text in values]
        row = [Cell(text=text) for _label, text in values]
        return [Table(type="table", columns=columns, rows=[row], totals=[], is_cut=False), *parts]


def table_in(parts: list[Part]) -> Part | None:
    tables = (part["table"] if part["type"] == "chart" else part for part in parts)
    return next((table for table in tables if table["type"] == "table"), None)
