"""The request and response bodies of the criteria chat. Its messages are read by programs, so they stay in English."""

import json
from collections import Counter
from typing import Annotated, Any, Literal, NoReturn

from pydantic import BaseModel, Field, StrictStr, ValidationError, model_validator
from pydantic_core import ErrorDetails

from ..flow import Json, Request, TurnError
from .shapes import Criterion, Project

BODY_LIMIT = 1024 * 1024  # bytes
MESSAGE_LIMIT = 8_000  # characters
LIST_LIMITS = {"criteria": 1_000, "chat_history": 5_000}
CAUSES_SHOWN = 200

STATUSES = {
    "INVALID_INPUT": 400,
    "UNAUTHORIZED": 401,
    "NOT_FOUND": 404,
    "RATE_LIMITED": 429,
    "AI_PROCESSING_ERROR": 500,
    "INTERNAL_ERROR": 500,
}
CODES = {
    "invalid_input": "INVALID_INPUT",
    "forbidden": "UNAUTHORIZED",
    "off": "NOT_FOUND",
    **dict.fromkeys(("busy", "rate_limited"), "RATE_LIMITED"),
    **dict.fromkeys(("not_configured", "deadline", "provider", "invalid_answer"), "AI_PROCESSING_ERROR"),
}
PROBLEMS = {
    "missing": "is required",
    "string_pattern_mismatch": "is required",
    "string_type": "must be a string",
    "string_unicode": "must be valid Unicode",
    "string_too_long": "is too long: the limit is {max_length} characters",
    "bool_type": "must be true or false",
    "list_type": "must be an array",
    "model_type": "must be an object",
    "literal_error": "must be {expected}",
}

Required = Annotated[StrictStr, Field(pattern=r"\S", max_length=200)]


class HistoryEntry(BaseModel):
    role: Literal["user", "assistant"]
    content: StrictStr = Field(max_length=BODY_LIMIT)


class Body(BaseModel):
    """Causes are reported in the order of these fields."""

    user_id: Required
    session_id: Required
    project_id: Required
    user_message: StrictStr = Field(pattern=r"\S", max_length=MESSAGE_LIMIT)
    timestamp: Required
    criteria: list[Criterion] = []
    chat_history: list[HistoryEntry] = []
    project_name: StrictStr = Field("", max_length=1_000)
    project_description: StrictStr = Field("", max_length=20_000)
    project_category: StrictStr = Field("", max_length=1_000)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, body: Json) -> Json:
        return {key: value for key, value in body.items() if value is not None}

    def project(self) -> Project:
        return Project(self.project_name, self.project_description, self.project_category, self.criteria)


def decode(raw: bytes) -> Any:
    try:
        return json.loads(raw, parse_constant=lambda name: _refuse([f"the body is not valid JSON: it holds {name}"]))
    except (ValueError, RecursionError) as error:
        _refuse([f"the body is not valid JSON: {error}"])


def read_request(payload: Any, limit: int) -> Request:
    """The stateless turn that a body asks for. ``limit`` is the most active criteria that a project may have."""
    if not isinstance(payload, dict):
        _refuse(["the body must be a JSON object"])
    for key, most in LIST_LIMITS.items():
        # Before validation, which would build an error for each bad item.
        if isinstance(payload.get(key), list) and len(payload[key]) > most:
            _refuse([f"{key} has too many items: the limit is {most}"])
    causes = _check_list(payload["criteria"], limit) if isinstance(payload.get("criteria"), list) else []
    try:
        body = Body.model_validate(payload)
    except ValidationError as error:
        _refuse([*map(_explain, error.errors()), *causes])
    if causes:
        _refuse(causes)
    return Request(body.user_message.strip(), flow="criteria", payload=body.model_dump())


def success(done: Json) -> Json:
    return {"success": True, "message": done["message"], "actions": done["actions"]}


def failure(error: TurnError) -> Json:
    code = CODES.get(error.code, "INTERNAL_ERROR")
    message = f"AI processing failed: {error}" if code == "AI_PROCESSING_ERROR" else str(error)
    return {"success": False, "message": "", "actions": [], "error": {"code": code, "message": message}}


def _check_list(criteria: list[Any], limit: int) -> list[str]:
    entries = [entry for entry in criteria if isinstance(entry, dict)]
    ids = Counter(entry["id"] for entry in entries if isinstance(entry.get("id"), str))
    causes = [f"criteria has the duplicate id {key[:200]!r}" for key, count in ids.items() if count > 1]
    if (count := sum(not entry.get("isArchived") for entry in entries)) > limit:
        causes.append(f"criteria has {count} active criteria: the limit is {limit}")
    return causes


def _explain(error: ErrorDetails) -> str:
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"]).lstrip(".")
    if (path, error["type"]) == ("user_message", "string_pattern_mismatch"):
        return "user_message is required and must not be empty"
    return f"{path} {PROBLEMS.get(error['type'], 'is not valid').format(**error.get('ctx', {}))}"


def _refuse(causes: list[str]) -> NoReturn:
    if len(causes) > CAUSES_SHOWN:
        causes = [*causes[:CAUSES_SHOWN], f"and {len(causes) - CAUSES_SHOWN} more"]
    raise TurnError("invalid_input", ", ".join(causes))
