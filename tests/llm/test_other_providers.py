import json
import threading

from odoo.tests import tagged

from ...core.flow import Request
from ...core.llm import dialect
from ...models.chat.events import turn_events
from ...models.turns.runner import with_savepoints
from ..scripted_model import Answer, call, fail, say, tool_call
from . import provider_rules as rules
from .common import BELGIUM, FRANCE, ProviderCase
from .streams import raw_chunk
from .test_openai import Verdict


def in_pieces(text, size):
    return Answer(deltas=[{"content": text[start : start + size]} for start in range(0, len(text), size)])


@tagged("post_install", "-at_install", "sam_once")
class TestReasoning(ProviderCase):
    def test_deepseek_gets_its_reasoning_back_and_groq_does_not(self):
        self.llm.rules = [rules.deepseek]
        search = Answer(calls=[tool_call("odoo_search", BELGIUM, extra_content={"a": 1})], reasoning="I should look")
        conversation = self.converse(search, say("One", reasoning="Found it"))
        self.assertEqual(self.answer(say("Two", reasoning="Easy"), conversation_id=conversation), "Two")
        sent = [message.get("reasoning_content") for message in self.llm.requests[-1]["messages"][2:5]]
        self.assertEqual(sent, ["I should look", None, "Found it"])
        self.configure(model="groq")
        self.llm.rules = [rules.groq]
        self.assertEqual(self.answer(say("Three"), conversation_id=conversation), "Three")
        self.assertEqual(len(self.llm.requests), 4)

    def test_deepseek_takes_over_another_models_conversation(self):
        conversation = self.converse(call("odoo_search", BELGIUM), say("One"))
        self.configure(model="deepseek")
        self.llm.rules = [rules.deepseek]
        self.assertEqual(self.answer(say("Two"), conversation_id=conversation), "Two")

    def test_openrouter_gets_its_details_back(self):
        text = {"type": "reasoning.text", "index": 0}
        sealed = {"type": "reasoning.encrypted", "index": 0, "data": "abc", "id": "call_1"}
        pieces = [{**text, "text": "Let me "}, {**text, "text": "look"}, {**text, "signature": "sig"}, sealed]
        deltas = [{"reasoning": piece.get("text"), "reasoning_details": [piece]} for piece in pieces]
        deltas.append({"tool_calls": [tool_call("odoo_search", BELGIUM)]})
        self.llm.rules = [rules.gemini_behind_openrouter([{**text, "text": "Let me look", "signature": "sig"}, sealed])]
        conversation = self.converse(Answer(deltas=deltas), say("One"))
        self.assertEqual(self.answer(say("Two"), conversation_id=conversation), "Two")

    def test_mistrals_blocks(self):
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm"}]}
        deltas = [{"content": [thinking]}, {"content": [thinking, {"type": "text", "text": "Hi"}]}, {"content": "!"}]
        self.assertEqual(self.answer(Answer(deltas=deltas)), "Hi!")

    def test_a_leading_think_block_is_no_part_of_the_answer(self):
        for text, expected in (
            ("<think>a < b </thin </think>\n\nHi <think> there", "Hi <think> there"),
            ("\n<thinking>Hmm</thinking>Hi", "Hi"),
            ("<table> it is", "<table> it is"),
            ("<th", "<th"),
        ):
            for size in (1, 4, 100):
                self.assertEqual(self.complete(in_pieces(text, size)).text, expected)
        self.assertEqual(self.ask(Verdict, in_pieces('<think>{"word": "No"}</think>{"word": "Yes"}', 5)).word, "Yes")
        self.assertIn("cut off", self.failure(say("<think>Without an end", finish_reason="length")))

    def test_an_empty_think_block_leaves_the_token_limit_alone(self):
        reply = self.complete(say("<think>\n\n</think>\n3", finish_reason="length"), max_tokens=6)
        self.assertEqual((reply.text, len(self.llm.requests)), ("3", 1))

    def test_the_panel_hears_that_the_model_thinks_but_not_what(self):
        for api, answer in (
            ("chat", say("Hi", reasoning="A secret plan")),
            ("chat", in_pieces("<think>A secret plan</think>Hi", 10)),
            ("responses", say("Hi", reasoning="A secret plan")),
        ):
            self.configure(api=api)
            answer.gate, events = threading.Event(), []  # thoughts that came together with the answer would not show
            self.llm.script(answer)
            for event in turn_events(with_savepoints(self.env(user=self.user)), Request("Hello"), leased=False):
                events.append(event)
                if event["type"] == "thinking":
                    answer.gate.set()
            kinds = [event["type"] for event in events if event["type"] != "tick"]
            self.assertEqual(kinds, ["status", "thinking", "text", "done"])
            self.assertNotIn("secret", str(events))


@tagged("post_install", "-at_install", "sam_once")
class TestProviderErrors(ProviderCase):
    def test_mistrals_history(self):
        own = {**tool_call("odoo_search", FRANCE), "id": "D681PevKs"}
        self.failure(Answer(calls=[tool_call("odoo_search", BELGIUM), own]), fail(400, "No"))
        conversation = self.env["ai.conversation"].with_user(self.user).search([], limit=1)
        self.configure(model="mistral")
        self.llm.rules = [rules.mistral]
        self.assertEqual(self.answer(say("Hi"), conversation_id=conversation.id), "Hi")
        self.assertEqual(self.codes(), ["BE", "FR"])
        self.assertEqual(self.llm.requests[-1]["messages"][4]["tool_call_id"], "D681PevKs")

    def test_a_failure_after_status_200(self):
        for code, expected, tries in ((402, "credit", 1), ("402", "credit", 1), (429, "rate limit", 3), (502, "Oh", 3)):
            chunk = {**raw_chunk({"content": ""}, "error"), "error": {"code": code, "message": "Oh"}}
            for answer in (Answer(events=[b": PROCESSING\n\n", chunk]), Answer(whole={"error": chunk["error"]})):
                self.assertIn(expected, self.failure(*[answer] * tries))
                self.assertFalse(self.llm.queue)

    def test_an_error_as_the_finish_reason(self):
        streamed = Answer(events=[raw_chunk({"content": "Half"}), raw_chunk({}, "error")])
        self.llm.script(streamed, streamed, streamed)  # it is tried again if its text had not been passed on yet
        self.assertIn("has a problem", self.failure())
        self.llm.queue.clear()
        whole = Answer(whole={"choices": [{"message": {"content": "Half"}, "finish_reason": "error"}]})
        self.assertEqual(self.answer(whole, say("Whole")), "Whole")

    def test_a_wrapped_error(self):
        overflow = {"error": {"message": "prompt is too long"}}
        for raw in ("prompt is too long", json.dumps(overflow), overflow):
            self.assertIn("context window", self.failure(rules.wrapped(400, raw)))
        self.assertIn("No such region", self.failure(rules.wrapped(400, '{"message": "No such region"}')))
        limited = rules.wrapped(502, json.dumps([{"error": {"code": 429, "message": "Exhausted"}}]))
        self.assertIn("rate limit", self.failure(*[limited] * 3))

    def test_what_is_no_answer_at_all(self):
        page = Answer(events=[b"<html>Welcome</html>"], headers={"Content-Type": "text/html"})
        self.assertIn("endpoint is wrong", self.failure(page))
        self.assertIn("not in the form", self.failure(*[Answer(events=[{"choices": ["text"]}])] * 3))

    def test_openrouters_404_is_not_about_the_model(self):
        self.llm.rules = [rules.openrouter_without("tool_choice")]
        self.answer(call("odoo_search", BELGIUM), call("odoo_search", BELGIUM), say("One"))
        self.assertIn("tools", self.llm.requests[-1])
        self.llm.rules = [rules.openrouter_without("tools")]
        self.answer(say({"step": {"tool": "odoo_search", "arguments": BELGIUM}}), say({"step": {"answer": "Two"}}))
        self.assertIn("Belgium", self.llm.requests[-1]["messages"][-1]["content"])

    def test_anthropic_gets_a_strict_schema_and_its_description(self):
        self.llm.rules = [rules.anthropic]
        self.assertEqual(self.ask(Verdict, say('Sure:\n```json\n{"word": "Yes"}\n```')).word, "Yes")
        [request] = self.llm.requests
        self.assertIn('"score":{"type":"integer"', request["messages"][0]["content"])

    def test_a_refused_schema_becomes_json_mode_for_that_turn_only(self):
        self.llm.rules = [rules.deepseek]
        for _turn in range(2):
            self.ask(Verdict, say({"word": "Yes"}))
        kinds = [request["response_format"]["type"] for request in self.llm.requests]
        self.assertEqual(kinds, ["json_schema", "json_object"] * 2)

    def test_a_stray_error_takes_nothing_from_other_turns(self):
        self.answer(fail(400, "This model does not support tools"), say({"answer": "Hi"}))
        self.answer(fail(500, "Crashed: tools are not supported"), say("Hi"))
        self.assertEqual(["tools" in request for request in self.llm.requests], [True, False, True, True])
        self.complete(fail(500, "Unsupported temperature"), say("Hi"), temperature=0)
        self.assertIn("temperature", self.llm.requests[-1])
        self.complete(fail(400, "temperature is too high"), say("Hi"), temperature=2)
        self.complete(say("Hi"), temperature=0)
        self.assertIn("temperature", self.llm.requests[-1])

    def test_a_workaround_is_shared_once_it_has_worked_and_expires(self):
        refusal = fail(400, "Unsupported parameter: stream_options")
        self.failure(refusal, fail(400, "Something else"))
        self.patch(dialect, "MEMORY_SECONDS", 0)
        self.answer(refusal, say("Hi"))
        self.patch(dialect, "MEMORY_SECONDS", 600)
        self.answer(refusal, say("Hi"))
        self.answer(say("Hi"))
        self.assertEqual(["stream_options" in request for request in self.llm.requests], [True, False] * 3 + [False])
