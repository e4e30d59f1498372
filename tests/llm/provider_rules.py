"""What single providers refuse, for ``ScriptedModel.rules``. Taken from their documentation and from bug reports."""

import json
import re
from itertools import pairwise

from ..scripted_model import fail


def reasoning_model(has_no_effort=True):
    """OpenAI's, from gpt-5.6 on."""

    def rule(request):
        effort = request.get("reasoning_effort")
        if effort == "none" and not has_no_effort:
            return fail(400, "Unsupported value: 'reasoning_effort' does not support 'none'.", param="reasoning_effort")
        if "messages" in request and "tools" in request and effort != "none":
            message = "Function tools with reasoning_effort are not supported in /v1/chat/completions."
            return fail(400, message, param="reasoning_effort")
        refused = ["max_tokens", "stop"] + ([] if effort == "none" else ["temperature", "top_p"])
        if name := next((name for name in refused if name in request), None):
            return fail(400, f"Unsupported parameter: '{name}' is not supported with this model.", param=name)
        return None

    return rule


def deepseek(request):
    answers = [message for message in request["messages"] if message["role"] == "assistant"]
    if "tools" in request and not all(message.get("reasoning_content") for message in answers):
        return fail(400, "The `reasoning_content` in the thinking mode must be passed back to the API.")
    if request.get("response_format", {}).get("type") == "json_schema":
        return fail(400, "This response_format type is unavailable now")
    return None


def groq(request):
    for message in request["messages"]:
        extras = set(message) - {"role", "content", "tool_calls", "tool_call_id"}
        extras |= {key for call in message.get("tool_calls", []) for key in call} - {"id", "type", "function"}
        if extras:
            return fail(400, f"property '{min(extras)}' is unsupported")
    return None


def mistral(request):
    messages = request["messages"]
    for call in (call for message in messages for call in message.get("tool_calls", [])):
        if not re.fullmatch(r"[a-zA-Z0-9]{9}", call["id"]):
            return fail(400, f"Tool call id was {call['id']} but must be a-z, A-Z, 0-9, with a length of 9.")
    if any((one["role"], other["role"]) == ("tool", "user") for one, other in pairwise(messages)):
        return fail(400, "Unexpected role 'user' after role 'tool'")
    if any(m["role"] == "assistant" and not m["content"] and not m.get("tool_calls") for m in messages):
        return fail(400, "Assistant message must have either content or tool_calls, but not none.")
    return None


def anthropic(request):
    shape = request.get("response_format", {})
    if shape and not shape.get("json_schema", {}).get("strict"):
        return fail(400, "response_format.json_schema.strict: Input should be True")
    return None


def gemini_behind_openrouter(details):
    def rule(request):
        callers = [message for message in request["messages"] if message.get("tool_calls")]
        if any(message.get("reasoning_details") != details for message in callers):
            return wrapped(400, json.dumps({"error": {"code": 400, "message": "A call lacks its thought_signature."}}))
        return None

    return rule


def openrouter_without(parameter):
    feature = {"tools": "tool use", "tool_choice": "the provided 'tool_choice' value"}[parameter]

    def rule(request):
        if parameter in request:
            return fail(404, f"No endpoints found that support {feature}.", code=404)
        return None

    return rule


def wrapped(status, raw):
    """OpenRouter's report of an error upstream."""
    return fail(status, "Provider returned error", code=status, metadata={"raw": raw, "provider_name": "Upstream"})
