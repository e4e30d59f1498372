import logging
from functools import cache
from typing import Any

import psycopg2.errors
from pydantic import BaseModel, ValidationError

from odoo import models
from odoo.exceptions import AccessError, ConcurrencyError, MissingError, UserError
from odoo.service.model import PG_CONCURRENCY_EXCEPTIONS_TO_RETRY

from ...core.domains import MAX_TEXT_LENGTH, parse_literal
from ...core.flow import Json, ToolError, ToolResult
from ...core.llm import structured
from ...core.secrets import strip_tokens
from ...core.text import shorten, storable, to_json
from ..location.records.read_only import read_only

_logger = logging.getLogger(__name__)

MAX_RESULT_LENGTH = 60_000


class AiToolbox(models.AbstractModel):
    _name = "ai.toolbox"
    _description = "SAM Toolbox"

    def _tools(self, domain_key: str) -> dict[str, Any]:
        return {name: self.env[f"ai.tool.{name}"] for name in self.env["ai.location.domain"]._specs()[domain_key].tools}

    def _definitions(self, domain_key: str) -> list[Json]:
        return [
            {
                "type": "function",
                "function": {"name": name, "description": tool._purpose, "parameters": _schema(tool._arguments)},
            }
            for name, tool in self._tools(domain_key).items()
        ]

    def _label(self, name: str, arguments: Any, location: Json) -> str:
        try:
            return self._tool(name, location)._label(_decode(arguments))
        except ToolError:
            return self.env._("Using a tool")

    def _call(self, name: str, arguments: Any, location: Json) -> ToolResult:
        self = self.with_env(self.env["ai.location.resolver"]._user_env(location["company_ids"]))
        try:
            return self._run(self._tool(name, location), _decode(arguments), location)
        except (*PG_CONCURRENCY_EXCEPTIONS_TO_RETRY, ConcurrencyError):
            raise
        except Exception as error:  # noqa: BLE001 - any addon's compute method may fail, and the conversation must go on
            return ToolResult({"error": storable(self._explain(name, error))})

    def _tool(self, name: Any, location: Json) -> Any:
        tools = self._tools(location["domain"])
        if not isinstance(name, str) or name not in tools:
            raise ToolError(f"There is no tool {shorten(name, 60)!r} on this screen. Use one of: {', '.join(tools)}.")
        return tools[name]

    def _run(self, tool: Any, arguments: Json, location: Json) -> ToolResult:
        try:
            checked = tool._arguments.model_validate(arguments)
        except ValidationError as error:
            names = ", ".join(tool._arguments.model_fields)
            raise ToolError(f"Bad arguments. {structured.explain(error)}. The tool takes: {names}.") from None
        with read_only(self.env, self._timeout()) if tool._readonly else self.env.cr.savepoint():
            result = tool._run(checked, location)
            if len(to_json(result.data)) > MAX_RESULT_LENGTH:
                raise ToolError(f"The result is longer than {MAX_RESULT_LENGTH} characters. Ask for less at once.")
        return result

    def _timeout(self) -> float:
        return self.env["ai.settings"]._number("query_timeout") or 10

    def _explain(self, name: str, error: Exception) -> str:
        if isinstance(error, ToolError):
            return str(error)
        if isinstance(error, AccessError | MissingError):
            # Not Odoo's own text, which can name the forbidden records.
            return "Access refused: this user may not do that, or the record is gone. Tell the user so."
        if isinstance(error, psycopg2.errors.QueryCanceled):
            return f"The query was cancelled at its time limit of {self._timeout():g} s. Narrow the domain."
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
