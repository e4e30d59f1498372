import socket
import threading
from unittest.mock import patch

from pydantic import BaseModel

from odoo.tests import BaseCase, tagged

from ...core.llm import history, structured
from ...core.llm.client import Client
from ...core.llm.errors import Fault, ModelError
from ...core.llm.types import Endpoint, Prompt
from ..scripted_model import API_KEY, Answer, ScriptedModel, call, fail, say, tool_call, tool_results
from .common import BELGIUM, FRANCE, ProviderCase


def fragment(**parts):
    return {"tool_calls": [parts]}


@tagged("post_install", "-at_install")
class TestProviders(ProviderCase):
    def test_parallel_calls_in_fragments(self):
        self.answer(Answer(calls=[tool_call("odoo_search", BELGIUM), tool_call("odoo_search", FRANCE)]), say("Both"))
        self.assertEqual(self.codes(), ["BE", "FR"])

    def test_calls_with_a_repeated_or_missing_index_or_id(self):
        first, second = (tool_call("odoo_search", arguments)["function"] for arguments in (BELGIUM, FRANCE))
        head, tail = {**first, "arguments": first["arguments"][:9]}, {"arguments": first["arguments"][9:]}
        for deltas in (
            [fragment(index=0, id="a", function=first), fragment(index=0, id="b", function=second)],
            [fragment(id="", function=first), fragment(id="", function=second)],
            [fragment(id="a", function=head), fragment(function=tail), fragment(id="b", function=second)],
            [
                fragment(index=0, id="a", function=head),
                fragment(index=1, id="b", function=second),
                fragment(index=0, function=tail),
            ],
        ):
            self.answer(Answer(deltas=deltas, finish_reason="stop"), say("Both"))
            self.assertEqual(self.codes(), ["BE", "FR"])

    def test_extra_content_is_sent_back_in_this_turn_and_the_next(self):
        extra = {"google": {"thought_signature": "abc"}}
        self.llm.script(call("odoo_search", BELGIUM, extra_content=extra), say("One"), say("Two"))
        self.brain().chat("Again", None, self.brain().chat("Hello")["conversation_id"])
        for request in self.llm.requests[1:]:
            self.assertEqual(request["messages"][2]["tool_calls"][0]["extra_content"], extra)

    def test_refused_parameters_are_dropped_and_remembered(self):
        self.configure(compact_prompt="True")
        refusals = (
            fail(400, "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
            fail(400, "Unsupported value: 'temperature' does not support 0 with this model."),
            fail(422, "stream_options: Extra inputs are not permitted"),
            fail(400, "logprobs is not supported with this model."),
        )
        self.assertIn("I am here to help", self.answer(*refusals, say("HELLO")))
        self.answer(say("HELLO"))
        self.assertEqual(set(self.llm.requests[-1]), {"model", "messages", "stream", "max_completion_tokens"})
        self.assertGreater(self.env["ai.turn"].search([], limit=1).tokens, 0)

    def test_a_model_without_tools_calls_them_through_json(self):
        for complaint in ("smollm does not support tools", '"auto" tool choice requires --enable-auto-tool-choice'):
            self.configure(model=complaint)
            script = (
                fail(400, complaint),
                say({"step": {"tool": "odoo_search", "arguments": BELGIUM}}),
                say({"answer": 'It is "BE" é'}),
            )
            self.assertEqual(self.answer(*script), 'It is "BE" é')
            request = self.llm.requests[-1]
            self.assertEqual(("tools" in request, request["response_format"]["type"]), (False, "json_schema"))
            self.assertIn("Belgium", request["messages"][-1]["content"])

    def test_json_tools_can_be_forced_for_a_server_that_drops_tools(self):
        self.configure(json_tools="True")
        self.assertEqual(self.answer(say("Plain prose")), "Plain prose")
        self.assertNotIn("tools", self.llm.requests[0])

    def test_a_loop_of_calls_is_made_to_answer(self):
        looping = [call("odoo_search", BELGIUM) for _round in range(4)]
        self.assertEqual(self.answer(*looping[:2], say("Done")), "Done")
        self.assertEqual(self.llm.requests[-1]["tool_choice"], "none")
        self.assertIn(
            "kept using tools", self.failure(*looping[:2], fail(400, "tool_choice is not supported"), looping[3])
        )

    def test_the_loop_is_bounded(self):
        self.llm.default = lambda request: call("odoo_search", {**BELGIUM, "offset": len(request["messages"])})
        self.assertIn("kept using tools", self.failure())
        self.assertEqual(len(self.llm.requests), 12)

    def test_broken_arguments_go_back_to_the_model(self):
        self.assertEqual(self.answer(call("odoo_search", '{"model": "res.c'), say("Sorry")), "Sorry")
        self.assertIn("not valid JSON", tool_results(self.llm.requests[-1])[0]["error"])
        self.assertEqual(self.llm.requests[-1]["messages"][2]["tool_calls"][0]["function"]["arguments"], "{}")

    def test_refusals(self):
        self.assertRegex(self.failure(Answer(refusal="I will not.")), "refused to answer.*I will not")
        self.assertIn("refused to answer", self.failure(Answer(finish_reason="content_filter")))

    def test_a_cut_off_answer_is_kept_and_marked(self):
        self.assertRegex(self.answer(say("The first half", finish_reason="length")), r"(?s)^The first half.*cut off")
        self.assertIn("cut off", self.failure(Answer(finish_reason="length")))

    def test_an_empty_answer_is_asked_again(self):
        self.assertEqual(self.answer(say(""), say("Hi")), "Hi")
        self.assertIn("empty answer", self.failure(say(""), say(" "), say("")))

    def test_a_wrong_key(self):
        self.configure(api_key="sk-wrong-12345")
        message = self.failure()
        self.assertRegex(message, "API key.*Settings")
        self.assertNotIn("12345", message)
        self.assertEqual(len(self.llm.requests), 1)

    def test_a_key_quoted_in_an_error_is_removed(self):
        self.assertIn("[key]", self.failure(fail(400, f"Bad header: Bearer {API_KEY}")))

    def test_an_unknown_model_and_an_empty_account(self):
        self.assertIn(self.id(), self.failure(fail(404, "The model does not exist", code="model_not_found")))
        self.assertIn("credit", self.failure(fail(429, "You exceeded your current quota", code="insufficient_quota")))

    def test_a_rate_limit_is_waited_out_if_there_is_time(self):
        with patch.object(Client, "_wait", autospec=True, side_effect=Client._wait) as wait:
            self.assertEqual(self.answer(fail(429, "Slow down", {"Retry-After": "0.2"}), say("Hi")), "Hi")
        self.assertEqual(wait.call_args.args[1].retry_after, 0.2)
        self.assertIn("600 seconds", self.failure(fail(429, "Slow down", {"Retry-After": "600"})))

    def test_server_errors_are_retried_twice(self):
        self.assertEqual(self.answer(fail(500, "Oops"), fail(503, "Busy"), say("Hi")), "Hi")
        self.assertRegex(self.failure(*[fail(529, "Overloaded")] * 3), "Overloaded.*Try again")

    def test_an_endpoint_that_is_down(self):
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            self.configure(base_url=f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
            self.assertIn("cannot reach", self.failure())

    def test_a_stall_keeps_what_was_said(self):
        self.answer(say("Warm"))
        gate = threading.Event()
        self.addCleanup(gate.set)
        self.configure(deadline=4)
        self.assertIn("sent nothing for 2 seconds", self.failure(say("So far", gate=gate)))
        self.assertEqual(self.env["ai.message"].search([], order="id desc", limit=1).content, "So")

    def test_an_endless_answer_meets_the_deadline(self):
        self.answer(say("Warm"))
        self.configure(deadline=2)
        self.assertRegex(
            self.failure(say("word " * 600, seconds=30)), "longer than the limit of 2 seconds|sent nothing"
        )

    def test_a_broken_stream(self):
        self.assertEqual(self.answer(Answer(calls=[tool_call("odoo_search", BELGIUM)], broken=True), say("Hi")), "Hi")
        self.assertIn("broke before", self.failure(say("one two three four five", broken=True)))
        self.assertEqual(self.env["ai.message"].search([], order="id desc", limit=1).content, "one two three")

    def test_an_overflow_drops_history_and_then_says_so(self):
        self.llm.script(say("Old"))
        conversation_id = self.brain().chat("Earlier")["conversation_id"]
        for status, text in (
            (400, "This model's maximum context length is 8192 tokens."),
            (500, "the request exceeds the available context size"),
            (400, "prompt is too long: 200001 tokens > 200000 maximum"),
        ):
            self.assertEqual(self.answer(fail(status, text), say("Hi"), conversation_id=conversation_id), "Hi")
            before, after = (len(request["messages"]) for request in self.llm.requests[-2:])
            self.assertLess(after, before)
        self.assertIn("context window", self.failure(fail(400, "Too long", code="context_length_exceeded")))


class Shape(BaseModel):
    message: str


@tagged("post_install", "-at_install")
class TestModelClientParts(BaseCase):
    def ask(self, *script):
        llm = ScriptedModel()
        self.addCleanup(llm.close)
        llm.script(*script)
        prompt = Prompt([{"role": "user", "content": "JSON, please"}])
        pieces = Client(Endpoint(llm.url, API_KEY, "m"), 60).ask(prompt, Shape, lambda shape: shape.message)
        try:
            while True:
                next(pieces)
        except StopIteration as end:
            return end.value, llm.requests

    def test_backticks_inside_json_and_around_it(self):
        text = '{"message": "Use ```json {}``` here"}'
        for wrapped in (text, f"```json\n{text}\n```", f"Here {{you}} go:\n```\n{text}\n```\nBye"):
            self.assertEqual(structured.extract_json(wrapped), {"message": "Use ```json {}``` here"})

    def test_one_repair_attempt(self):
        answer, requests = self.ask(say({"message": 5}), say({"message": "Mended"}))
        self.assertEqual(answer, "Mended")
        self.assertIn("message: Input should be a valid string", requests[1]["messages"][-1]["content"])
        with self.assertRaises(ModelError) as caught:
            self.ask(say('{"message": "cu', finish_reason="length"), say("No JSON"), say({"message": "Too late"}))
        self.assertIs(caught.exception.fault, Fault.INVALID)

    def test_history_is_cut_between_exchanges_at_every_budget(self):
        calls = [tool_call("a", {}), tool_call("b", {})]
        exchange = [
            {"role": "user", "content": "Question"},
            {"role": "assistant", "content": None, "tool_calls": calls},
            *(history.tool_message(one["id"], {"rows": "x " * 20}) for one in calls),
            {"role": "assistant", "content": "Answer"},
        ]
        plain = [exchange[0], exchange[-1]]
        fitted = [history.fit(exchange * 3, budget) for budget in range(0, 900, 3)]
        self.assertEqual({len(messages) for messages in fitted}, {0, 2, 5, 10, 15})
        for messages in fitted:
            self.assertIn(messages, ([], plain, exchange, exchange * 2, exchange * 3))

    def test_an_interrupted_call_gets_a_result(self):
        first, second = tool_call("a", {}), tool_call("b", {})
        messages = [{"role": "assistant", "tool_calls": [first, second]}, history.tool_message(first["id"], {})]
        self.assertEqual(history.with_all_results(messages)[-1]["tool_call_id"], second["id"])
