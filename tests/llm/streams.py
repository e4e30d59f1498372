"""A scripted answer as each API streams it. The SDK's types build every event, and so check it."""

import json
import re
from functools import lru_cache
from itertools import count

from openai.types import responses
from openai.types.chat import ChatCompletionChunk

_INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}


def chat_stream(request, answer):
    """The chunks that open the stream, those with the answer, and those that close it."""
    if answer.deltas:  # what compatible servers send, which the SDK's types would refuse
        body = [raw_chunk(delta) for delta in answer.deltas]
    else:
        body = [_chunk(delta) for delta in _deltas(answer)]
    closing = [_chunk({}, answer.finish_reason or ("tool_calls" if answer.calls else "stop"))]
    if answer.usage and request.get("stream_options", {}).get("include_usage"):
        counts = {"prompt_tokens": len(json.dumps(request["messages"])) // 4, "completion_tokens": len(body)}
        usage = {**counts, "total_tokens": sum(counts.values())}
        closing.append(ChatCompletionChunk(**{**raw_chunk({}), "choices": [], "usage": usage}).to_dict())
    return [_chunk({"role": "assistant", "content": ""})], body, [*closing, b"data: [DONE]\n\n"]


def raw_chunk(delta, finish_reason=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 0, "model": "m", "choices": [choice]}


def _chunk(delta, finish_reason=None):
    return _checked(json.dumps(raw_chunk(delta, finish_reason)))


@lru_cache(maxsize=1024)
def _checked(chunk):
    """Cached, since in a load run the model shares its cores with the server."""
    return ChatCompletionChunk(**json.loads(chunk)).to_dict()


def _words(text):
    return re.findall(r"\s*\S+|\s+$", text)


def _deltas(answer):
    yield from ({"reasoning_content": piece} for piece in _words(answer.reasoning))
    yield from ({"content": piece} for piece in _words(answer.text))
    if answer.refusal:
        yield {"refusal": answer.refusal}
    for index, tool in enumerate(answer.calls):
        yield {"tool_calls": [{**tool, "index": index, "function": {**tool["function"], "arguments": ""}}]}
        for piece in re.findall(r".{1,16}", tool["function"]["arguments"], re.DOTALL):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


def responses_stream(request, answer):
    numbers = count()

    def event(kind, type_name, **values):
        return kind(type=f"response.{type_name}", sequence_number=next(numbers), **values).to_dict()

    opening = [event(responses.ResponseCreatedEvent, "created", response=response("in_progress"))]
    body, items = [], list(_items(answer))
    for index, (begun, finished) in enumerate(items):
        body.append(event(responses.ResponseOutputItemAddedEvent, "output_item.added", item=begun, output_index=index))
        place = {"item_id": begun.id, "output_index": index, "content_index": 0, "logprobs": []}
        for word in _words(answer.text) if begun.type == "message" else ():
            body.append(event(responses.ResponseTextDeltaEvent, "output_text.delta", delta=word, **place))
        body.append(event(responses.ResponseOutputItemDoneEvent, "output_item.done", item=finished, output_index=index))
    result = {"output": [finished for _begun, finished in items], "usage": _usage(request, len(body))}
    if reason := _INCOMPLETE.get(answer.finish_reason):
        ended = response("incomplete", incomplete_details={"reason": reason}, **result)
        return opening, body, [event(responses.ResponseIncompleteEvent, "incomplete", response=ended)]
    ended = response("completed", **result)
    return opening, body, [event(responses.ResponseCompletedEvent, "completed", response=ended)]


def response(status, **values):
    fixed = {"id": "resp_1", "created_at": 0, "model": "m", "object": "response", "output": []}
    tools = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    return responses.Response(status=status, **(fixed | tools | values))


def _items(answer):
    """Each item as it begins and as it ends."""
    if answer.reasoning:
        item = responses.ResponseReasoningItem(type="reasoning", id="rs_1", summary=[], encrypted_content="half")
        yield item, item.model_copy(update={"encrypted_content": f"{answer.reasoning}:whole"})
    if answer.text or answer.refusal:
        phase = "commentary" if answer.calls else "final_answer"
        message = {"type": "message", "id": "msg_1", "role": "assistant", "phase": phase}
        part = {"type": "output_text", "text": answer.text, "annotations": []}
        if answer.refusal:
            part = {"type": "refusal", "refusal": answer.refusal}
        yield (
            responses.ResponseOutputMessage(**message, status="in_progress", content=[]),
            responses.ResponseOutputMessage(**message, status="completed", content=[part]),
        )
    for tool in answer.calls:
        item = responses.ResponseFunctionToolCall(
            type="function_call", id=f"fc_{tool['id']}", call_id=tool["id"], **tool["function"]
        )
        yield item.model_copy(update={"arguments": ""}), item


def _usage(request, written):
    read = len(json.dumps(request["input"])) // 4
    return responses.ResponseUsage(
        input_tokens=read,
        input_tokens_details={"cached_tokens": 0, "cache_write_tokens": 0},
        output_tokens=written,
        output_tokens_details={"reasoning_tokens": 0},
        total_tokens=read + written,
    )
