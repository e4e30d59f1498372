"""Requests that a provider would refuse whatever the model, and that SAM must therefore never send."""

import json
import re

from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

# The keys of a part of a user message, by its type.
CHAT_PARTS = {"text": {"text"}, "image_url": {"image_url"}}
INPUT_PARTS = {"input_text": {"text"}, "input_image": {"image_url", "detail"}}
GEMINI_ITEMS = 960
LLAMA_CPP_REPETITIONS = 2000


def find_fault(request):
    """Why a provider would answer 400, or None."""
    return _responses_fault(request) if "input" in request else _chat_fault(request)


def schema_fault(schema, strict=False):
    if schema.get("type") != "object" or "anyOf" in schema:
        return "the root must be an object, and no union"
    nodes = list(schema_nodes(schema))
    if sum(node.get("maxItems", 0) for node in nodes) >= GEMINI_ITEMS:
        return "Request contains an invalid argument."
    return next(filter(None, (_node_fault(node, strict) for node in nodes)), None)


def schema_nodes(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    children += [schema[key] for key in ("items", "additionalProperties") if isinstance(schema.get(key), dict)]
    for child in children:
        yield from schema_nodes(child)


def _node_fault(node, strict):
    if "type" not in node and "anyOf" not in node:
        return "a schema must have a type"
    if node.get("type") == "array" and "items" not in node:
        return "array schema missing items"
    pattern = node.get("pattern", "^$")
    if not re.fullmatch(r"\^.*\$", pattern) or re.search(r"\\[wds/]", pattern):
        return "JSON schema conversion failed"
    if node.get("maxLength", 0) >= LLAMA_CPP_REPETITIONS:
        return "Failed to parse the grammar"
    is_whole = set(node.get("required", [])) == set(node.get("properties", {}))
    if strict and node.get("type") == "object" and not (is_whole and node.get("additionalProperties") is False):
        return "a strict object must require every property and forbid others"
    return None


def _chat_fault(request):
    if not request.get("messages"):
        return "you must provide messages"
    if "stream_options" in request and not request.get("stream"):
        return "stream_options is only allowed when stream is true"
    shape = request.get("response_format", {})
    return (
        _parameters_fault(request, CompletionCreateParamsStreaming)
        or _functions_fault([tool["function"] for tool in request.get("tools", [])])
        or _format_fault({**shape, **shape.get("json_schema", {})}, request["messages"])
        or _messages_fault(request["messages"])
    )


def _responses_fault(request):
    if request.get("store") is not False:
        return "the provider would store this conversation"
    if request.get("max_output_tokens", 16) < 16 or "include_usage" in request.get("stream_options", {}):
        return "Invalid max_output_tokens or stream_options"
    if any("strict" not in tool for tool in request.get("tools", [])):
        return "Missing required parameter: strict"
    return (
        _parameters_fault(request, ResponseCreateParamsStreaming)
        or _functions_fault(request.get("tools", []))
        or _format_fault(request.get("text", {}).get("format", {}), request["input"])
        or _input_fault(request["input"])
    )


def _parameters_fault(request, known):
    if unknown := set(request) - set(known.__annotations__):
        return f"Unrecognized request argument supplied: {min(unknown)}"
    if not request.get("model"):
        return "you must provide a model"
    if request.get("tools") == [] or ("tool_choice" in request and "tools" not in request):
        return "tools must not be empty"
    return None


def _functions_fault(functions):
    for function in functions:
        if not re.fullmatch(r"[\w-]{1,64}", function["name"]):
            return "Invalid function name"
        if fault := schema_fault(function["parameters"], function.get("strict")):
            return f"Invalid schema for function {function['name']}: {fault}"
    return None


def _format_fault(shape, messages):
    if shape.get("type") == "json_object" and "json" not in json.dumps(messages).lower():
        return "messages must contain the word 'json' to use response_format json_object"
    if shape.get("type") != "json_schema":
        return None
    if not re.fullmatch(r"[\w-]{1,64}", shape.get("name", "")):
        return "Invalid name for response_format"
    return schema_fault(shape["schema"], shape.get("strict"))


def _parts_fault(parts, known):
    if any(set(part) - {"type"} != known.get(part["type"]) for part in parts):
        return "Invalid content part"
    return None


def _content_fault(message):
    content = message.get("content")
    if "reasoning" in message:
        return "Unknown property of a message: reasoning"
    if isinstance(content, list) and message["role"] == "user":
        return _parts_fault(content, CHAT_PARTS)
    if not isinstance(content, str) and not message.get("tool_calls"):
        return "Invalid value for content: expected a string"
    return None


def _messages_fault(messages):
    waiting = set()
    for message in messages:
        role = message.get("role")
        if role not in ("system", "developer", "user", "assistant", "tool"):
            return f"Invalid role: {role}"
        if fault := _content_fault(message):
            return fault
        if role == "tool":
            if message.get("tool_call_id") not in waiting:
                return "messages with role 'tool' must be a response to a preceding message with 'tool_calls'"
            waiting.remove(message["tool_call_id"])
            continue
        if waiting:
            break
        calls = message.get("tool_calls")
        if calls == [] or any(not c.get("id") or not isinstance(c["function"]["arguments"], str) for c in calls or []):
            return "Invalid tool_calls"
        waiting = {c["id"] for c in calls or []}
    return "An assistant message with 'tool_calls' must be followed by tool messages for each call" if waiting else None


def _input_fault(items):
    calls = [item["call_id"] for item in items if item.get("type") == "function_call"]
    outputs = [item["call_id"] for item in items if item.get("type") == "function_call_output"]
    if sorted(calls) != sorted(outputs):
        return "No tool output found for a function call"
    for item in items:
        if "type" not in item:  # optional at OpenAI, but not at llama.cpp
            return "Cannot determine the type of an item"
        if item["type"] == "reasoning" and not item.get("encrypted_content", "").endswith(":whole"):
            return "The encrypted content could not be verified"
        if "role" in item and (item["role"] == "tool" or set(item) - {"type", "role", "content", "phase"}):
            return "Invalid message"
        if isinstance(item.get("content"), list) and (fault := _parts_fault(item["content"], INPUT_PARTS)):
            return fault
    return None
