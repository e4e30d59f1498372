"""The Model Context Protocol over HTTP, without sessions. Its official types need Python 3.11, and SAM runs on 3.10."""

import base64
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Protocol

from ..flow import Json
from ..llm.structured import clean
from ..text import shorten, to_json

CURRENT = "2026-07-28"
# These begin with "initialize". The oldest sends no version header, has batches and lacks structured results.
EARLIER = ("2025-11-25", "2025-06-18", "2025-03-26")
OLDEST = EARLIER[-1]
META = "io.modelcontextprotocol/"

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
HEADER_MISMATCH = -32020
UNSUPPORTED_VERSION = -32022

MAX_BODY_BYTES = 1_000_000
MAX_BATCH = 10
CACHE_MILLISECONDS = 300_000
# SAM has only tools. Clients ask for these lists all the same, and some show an error as a broken server.
EMPTY_LISTS = {
    "prompts/list": "prompts",
    "resources/list": "resources",
    "resources/templates/list": "resourceTemplates",
}
CAPABILITIES: Json = {"tools": {}, "prompts": {}, "resources": {}}
NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}


class Server(Protocol):
    """The tools of one user."""

    def _identity(self) -> Json: ...

    def _instructions(self) -> str: ...

    def _list_tools(self) -> list[Json]: ...

    def _call_tool(self, name: str, arguments: Json) -> Json:
        """A call that failed has the key "error"."""


@dataclass(frozen=True)
class Reply:
    status: HTTPStatus
    body: Json | list[Json] | None = None


class RpcError(Exception):
    def __init__(
        self, code: int, message: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST, data: Json | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.status = status
        self.data = data

    def as_reply(self, request_id: str | int | None = None) -> Reply:
        error: Json = {"code": self.code, "message": str(self)}
        if self.data:
            error["data"] = self.data
        # Unlike JSON-RPC, MCP has no null id.
        identity = {} if request_id is None else {"id": request_id}
        return Reply(self.status, {"jsonrpc": "2.0", **identity, "error": error})


def answer(server: Server, body: bytes, headers: Mapping[str, str]) -> Reply:
    """``headers`` must ignore case."""
    try:
        message = clean(json.loads(body, parse_constant=_refuse_constant))
    except (ValueError, RecursionError) as error:
        return RpcError(PARSE_ERROR, f"The body is not valid JSON: {shorten(error, 200)}").as_reply()
    if not isinstance(message, list):
        return _answer_message(server, message, headers)
    if headers.get("MCP-Protocol-Version", OLDEST) != OLDEST:
        return RpcError(INVALID_REQUEST, f"Only version {OLDEST} has batches. Send one message.").as_reply()
    if not 0 < len(message) <= MAX_BATCH:
        return RpcError(INVALID_REQUEST, f"A batch holds 1 to {MAX_BATCH} messages.").as_reply()
    replies = [_answer_message(server, item, headers) for item in message]
    if bodies := [reply.body for reply in replies if isinstance(reply.body, dict)]:
        return Reply(HTTPStatus.OK, bodies)
    return Reply(HTTPStatus.ACCEPTED)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is no number")


def _answer_message(server: Server, message: Any, headers: Mapping[str, str]) -> Reply:
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0" or not isinstance(message.get("method"), str):
        return RpcError(INVALID_REQUEST, 'A message is an object with "jsonrpc": "2.0" and a "method".').as_reply()
    if "id" not in message:
        return Reply(HTTPStatus.ACCEPTED)
    request_id, method, params = message["id"], message["method"], message.get("params") or {}
    if type(request_id) not in (str, int):
        return RpcError(INVALID_REQUEST, 'The "id" must be a string or a whole number.').as_reply()
    try:
        if not isinstance(params, dict):
            raise RpcError(INVALID_PARAMS, 'The "params" must be an object.')
        version = _version_of(method, params, headers)
        serve = _serve_current if version == CURRENT else _serve_earlier
        result = serve(server, method, params, version)
    except RpcError as error:
        return error.as_reply(request_id)
    return Reply(HTTPStatus.OK, {"jsonrpc": "2.0", "id": request_id, "result": result})


def _version_of(method: str, params: Json, headers: Mapping[str, str]) -> str:
    meta = params.get("_meta")
    if not isinstance(meta, dict):
        meta = {}
    in_header, in_body = headers.get("MCP-Protocol-Version", OLDEST), meta.get(f"{META}protocolVersion")
    if in_body is None and in_header in EARLIER and method != "server/discover":
        return in_header
    if in_body is None and in_header != CURRENT and in_header not in EARLIER:
        raise _unsupported(in_header)
    if not isinstance(in_body, str) or not isinstance(meta.get(f"{META}clientCapabilities"), dict):
        raise RpcError(INVALID_PARAMS, f"params._meta needs {META}protocolVersion and {META}clientCapabilities.")
    _check_header(headers, "MCP-Protocol-Version", in_body)
    _check_header(headers, "Mcp-Method", method)
    if method in NAMED_BY and NAMED_BY[method] in params:
        _check_header(headers, "Mcp-Name", params[NAMED_BY[method]])
    if in_body != CURRENT:
        raise _unsupported(in_body)
    return CURRENT


def _unsupported(version: str) -> RpcError:
    message = f"SAM speaks {CURRENT}, and after initialize {', '.join(EARLIER)}."
    return RpcError(UNSUPPORTED_VERSION, message, data={"supported": [CURRENT, *EARLIER], "requested": version})


def _check_header(headers: Mapping[str, str], name: str, expected: object) -> None:
    """A proxy may route by these, so they must say what the body says."""
    value = headers.get(name, "").strip()
    if encoded := re.fullmatch(r"=\?base64\?(.*)\?=", value):
        try:
            value = base64.b64decode(encoded[1], validate=True).decode()
        except ValueError:
            raise RpcError(HEADER_MISMATCH, f"The header {name} is not valid Base64.") from None
    if value != expected:
        raise RpcError(HEADER_MISMATCH, f"The header {name} must be {shorten(expected)!r}, as in the body.")


def _serve_current(server: Server, method: str, params: Json, version: str) -> Json:
    if method == "server/discover":
        result: Json = {
            "supportedVersions": [CURRENT, *EARLIER],
            "capabilities": CAPABILITIES,
            "instructions": server._instructions(),
        }
    else:
        result = _serve(server, method, params, version)
    if method != "tools/call":
        result |= {"ttlMs": CACHE_MILLISECONDS, "cacheScope": "private"}
    return {**result, "resultType": "complete", "_meta": {f"{META}serverInfo": server._identity()}}


def _serve_earlier(server: Server, method: str, params: Json, version: str) -> Json:
    if method == "initialize":
        wanted = params.get("protocolVersion")
        return {
            "protocolVersion": wanted if wanted in EARLIER else EARLIER[0],
            "capabilities": {**CAPABILITIES, "logging": {}},
            "serverInfo": server._identity(),
            "instructions": server._instructions(),
        }
    if method in ("ping", "logging/setLevel"):  # SAM sends no log messages, at any level
        return {}
    try:
        return _serve(server, method, params, version)
    except RpcError as error:
        # These clients take 404 for an ended session, and other statuses for a broken connection.
        if error.status != HTTPStatus.FORBIDDEN:  # on which they ask their user for more consent
            error.status = HTTPStatus.OK
        raise


def _serve(server: Server, method: str, params: Json, version: str) -> Json:
    if method == "tools/list":
        return {"tools": server._list_tools()}
    if method == "tools/call":
        return _call(server, params, version)
    if method in EMPTY_LISTS:
        return {EMPTY_LISTS[method]: []}
    if method in NAMED_BY:
        key = NAMED_BY[method]
        raise RpcError(INVALID_PARAMS, "SAM has no prompts or resources, only tools.", data={key: params.get(key)})
    raise RpcError(METHOD_NOT_FOUND, f"There is no method {shorten(method)!r}.", HTTPStatus.NOT_FOUND)


def _call(server: Server, params: Json, version: str) -> Json:
    name, arguments = params.get("name"), params.get("arguments")
    if not isinstance(name, str) or not isinstance(arguments, dict | None):
        raise RpcError(INVALID_PARAMS, 'A call has a "name", and its "arguments" are an object.')
    data = server._call_tool(name, arguments or {})
    if "error" in data:
        return {"content": [{"type": "text", "text": str(data["error"])}], "isError": True}
    result = {"content": [{"type": "text", "text": to_json(data)}], "isError": False}
    if version == OLDEST:
        return result
    return {**result, "structuredContent": data}
