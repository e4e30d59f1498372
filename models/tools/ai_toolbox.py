import logging
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from typing import Any

import psycopg2.errors
from pydantic import BaseModel, ValidationError

from odoo import models
from odoo.exceptions import AccessError, ConcurrencyError, MissingError, UserError
from odoo.service.model import PG_CONCURRENCY_EXCEPTIONS_TO_RETRY

from ...core.flow import Json, ToolError, ToolResult, TurnError
from ...core.llm import structured
from ...core.location.detection import GENERIC
from ...core.location.screen import Screen
from ...core.secrets import strip_tokens
from ...core.text import shorten, storable, to_json
from ...core.tools.context import ToolContext
from ...core.tools.deadline import OutOfTimeError
from ...core.tools.literals import MAX_TEXT_LENGTH, parse_literal
from ..location.records.read_only import read_only, time_limit

_logger = logging.getLogger(__name__)

MAX_RESULT_LENGTH = 60_000
MAX_TURN_LENGTH = 200_000  # all the results of one turn


class AiToolbox(models.AbstractModel):
    """The one door to every tool. It needs neither a chat nor a screen."""

    _name = "ai.toolbox"
    _description = "SAM Toolbox"

    def _may_use(self) -> bool:
        return self.env["ai.sam.user"]._is_internal() and self.env.user.has_group("ai_sam_base.group_sam_user")

    def _check_user(self) -> None:
        if not self._may_use():
            raise TurnError("forbidden", self.env._("You have no access to SAM. An administrator can grant it."))

    def _check_caller(self, context: ToolContext) -> None:
        self._check_user()

    def _tool_context(self, screen: Screen | None = None, is_admitted: bool = False) -> ToolContext:
        env = self.env["ai.sam.user"]._env(screen and screen.company_ids)
        domain = env["ai.location.domain"]._specs()[screen.domain if screen else GENERIC]
        domain = replace(domain, tools=self.with_env(env)._available(domain.tools))
        return ToolContext(
            screen, domain, env["ai.settings"]._profile(), env.context["allowed_company_ids"], is_admitted
        )

    def _available(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in dict.fromkeys(names) if self.env[f"ai.tool.{name}"]._is_available())

    def _definitions(self, names: tuple[str, ...]) -> list[Json]:
        definitions = []
        for name in names:
            tool = self.env[f"ai.tool.{name}"]
            parameters = tool._parameters(_schema(tool._arguments))
            function = {"name": name, "description": tool._purpose, "parameters": parameters}
            definitions.append({"type": "function", "function": function})
        return definitions

    def _label(self, name: str, arguments: Any, context: ToolContext) -> str:
        try:
            return self._tool(name, context)._label(_decode(arguments))
        except ToolError:
            return self.env._("Using a tool")

    def _call(self, name: str, arguments: Any, context: ToolContext) -> ToolResult:
        self = self.with_env(self.env["ai.sam.user"]._env(context.company_ids))
        try:
            self._check_caller(context)
            return self._run(self._tool(name, context), _decode(arguments), context)
        except (*PG_CONCURRENCY_EXCEPTIONS_TO_RETRY, ConcurrencyError):
            raise
        except Exception as error:
            if self.env.cr.closed:
                raise
            reason = error.reason if isinstance(error, ToolError) else ""
            return ToolResult({"error": storable(self._explain(name, error))}, reason=storable(reason))

    def _offered(self, context: ToolContext) -> tuple[str, ...]:
        """A screen narrows the tools to those of its domain."""
        if context.screen:
            return self._available(context.domain.tools)
        domains = [context.domain, *self.env["ai.location.domain"]._specs().values()]
        return self._available(name for domain in domains for name in domain.tools)

    def _tool(self, name: Any, context: ToolContext) -> Any:
        names = self._offered(context)
        if name not in names:
            raise ToolError(f"There is no tool {shorten(name, 60)!r} on this screen. Use one of: {', '.join(names)}.")
        return self.env[f"ai.tool.{name}"]

    def _run(self, tool: Any, arguments: Json, context: ToolContext) -> ToolResult:
        try:
            checked = tool._arguments.model_validate(arguments)
        except ValidationError as error:
            names = ", ".join(tool._arguments.model_fields)
            raise ToolError(f"Bad arguments. {structured.explain(error)}. The tool takes: {names}.") from None
        with ExitStack() as stack:
            if tool._readonly:
                seconds = context.seconds or self._timeout()
                stack.enter_context(read_only(self.env, seconds, tool._models_in(checked)))
                stack.enter_context(time_limit(self.env, seconds))
            else:
                stack.enter_context(self.env.cr.savepoint())
            result = tool._run(checked, context)
            if not context.is_download:
                self._charge(len(to_json(result.data)), context)
        return result

    def _charge(self, length: int, context: ToolContext) -> None:
        if length > MAX_RESULT_LENGTH:
            raise ToolError(f"The result is longer than {MAX_RESULT_LENGTH} characters. Ask for less at once.")
        if context.result_characters + length > MAX_TURN_LENGTH:
            raise ToolError(
                f"The results for this message would pass {MAX_TURN_LENGTH} characters. "
                "Answer from what you have, or compute a summary instead of reading rows."
            )
        context.result_characters += length

    def _timeout(self) -> float:
        return self.env["ai.settings"]._number("query_timeout") or 10

    def _explain(self, name: str, error: Exception) -> str:
        if isinstance(error, ToolError | TurnError):
            return str(error)
        if isinstance(error, AccessError | MissingError):
            # Not Odoo's own text, which can name the forbidden records.
            return "Access refused: this user may not do that, or the record is gone. Tell the user so."
        if isinstance(error, psycopg2.errors.QueryCanceled):
            return str(OutOfTimeError(self._timeout()))
        if isinstance(error, psycopg2.errors.ReadOnlySqlTransaction):
            return "Computing one of these fields would write to the database, which tools may not. Use other fields."
        if isinstance(error, psycopg2.Error):
            return (
                f"The database could not run this call ({type(error).__name__}). Check the values, or use other fields."
            )
        if isinstance(error, UserError | ValueError | NotImplementedError):
            return f"Odoo refused this call: {shorten(strip_tokens(str(error)), 300)}"
        _logger.error("The tool %s failed", name, exc_info=error)
        return f"The tool failed with an internal error ({type(error).__name__}). Try other fields or another tool."


@cache
def _schema(arguments: type[BaseModel]) -> Json:
    return structured.json_schema(arguments)


def _decode(arguments: Any) -> Json:
    """Models send null for what they leave out."""
    if isinstance(arguments, str):
        if len(arguments) > MAX_TEXT_LENGTH:
            raise ToolError(f"The arguments are longer than {MAX_TEXT_LENGTH} characters.")
        try:
            arguments = structured.clean(parse_literal(arguments or "{}"))
        except (ToolError, RecursionError):
            raise ToolError("The arguments are not valid JSON, or were cut off. Send one JSON object.") from None
    if arguments is not None and not isinstance(arguments, dict):
        raise ToolError("The arguments must be one JSON object.")
    return {key: value for key, value in (arguments or {}).items() if value is not None}
