from dataclasses import replace
from datetime import timedelta

from odoo import fields
from odoo.tests import tagged

from ...core.llm.dialect import Dialect
from ...core.llm.types import DEFAULT_MODEL, OPENAI_URL, Prompt
from ..scripted_model import Answer, call, fail, say
from . import provider_rules
from .common import BELGIUM, HELLO, ProviderCase
from .streams import raw_chunk


def from_ollama(text, tokens_read):
    chunks = [raw_chunk({"content": text}), raw_chunk({})]
    chunks[1]["choices"][0]["finish_reason"] = "stop"
    chunks[1]["usage"] = {"prompt_tokens": tokens_read, "completion_tokens": 2}
    return Answer(events=[{**chunk, "system_fingerprint": "fp_ollama"} for chunk in chunks])


def failing_inside(code):
    return Answer(events=[{"type": "response.failed", "response": {"error": {"code": code, "message": "Stopped"}}}])


@tagged("post_install", "-at_install")
class TestCauses(ProviderCase):
    def test_a_403_names_its_cause(self):
        for code, cause in (
            ("model_not_found", "Project `proj_1` does not have access to model `gpt-6-luna`"),
            ("unsupported_country_region_territory", "Country, region, or territory not supported"),
            (None, "Access denied due to Virtual Network/Firewall rules."),
        ):
            message = self.failure(fail(403, cause, code=code))
            self.assertIn(cause, message)
            self.assertNotIn("API key", message)
        self.assertIn("refused the API key", self.failure(fail(403, "Invalid API key")))
        self.assertEqual(len(self.llm.requests), 4)

    def test_a_reply_that_the_provider_cannot_parse_is_asked_for_again(self):
        garbled = fail(400, "Failed to call a function. Please adjust your prompt.", code="tool_use_failed")
        self.assertEqual(self.answer(garbled, Answer(events=[{"error": garbled.error}]), say("Fine")), "Fine")
        self.assertIn("could not read", self.failure(*[garbled] * 3))

    def test_inside_a_stream_only_what_may_pass_is_retried(self):
        self.configure(api="responses")
        for code, cause in (
            ("bio_policy", "refused to answer"),
            ("cyber_policy", "refused to answer"),
            ("misalignment_policy_violation", "refused to answer"),
            ("data_residency_mismatch", "denied access"),
            ("invalid_prompt", "rejected"),
        ):
            self.assertIn(cause, self.failure(failing_inside(code)))
        self.assertEqual(len(self.llm.requests), 5)
        self.assertEqual(self.answer(failing_inside("server_error"), say("Fine")), "Fine")


@tagged("post_install", "-at_install")
class TestRequestDefaults(ProviderCase):
    def sent(self, key):
        return [request.get(key) for request in self.llm.requests]

    def test_the_defaults_of_effort_and_temperature(self):
        endpoint = self.new_client().endpoint
        for url, model, effort, expected in (
            (OPENAI_URL, DEFAULT_MODEL, "", ("none", None)),
            (OPENAI_URL, DEFAULT_MODEL, "default", (None, None)),
            (OPENAI_URL, "another", "", (None, None)),
            ("https://llm.example/v1", "another", "high", ("high", None)),
            ("http://gpu.example:11434/v1", "qwen3", "", ("none", 0.2)),
            ("http://192.168.1.9:8080/v1", "qwen3", "", (None, 0.2)),
        ):
            body = Dialect(replace(endpoint, base_url=url, model=model, effort=effort)).body(Prompt(HELLO))
            self.assertEqual((body.get("reasoning_effort"), body.get("temperature")), expected, (url, model))

    def test_the_setting_reaches_both_apis(self):
        self.env["res.config.settings"].create({"sam_reasoning_effort": "low"}).set_values()
        self.answer(say("One"))
        self.configure(api="responses")
        self.answer(say("Two"))
        self.assertEqual((self.sent("reasoning_effort")[0], self.sent("reasoning")[1]), ("low", {"effort": "low"}))

    def test_an_effort_that_does_not_go_with_tools_moves_to_responses(self):
        self.configure(reasoning_effort="high")
        self.llm.rules.append(provider_rules.reasoning_model())
        self.assertEqual(self.answer(say("Fine")), "Fine")
        self.assertEqual(self.sent("reasoning")[-1], {"effort": "high"})

    def test_a_refused_effort_is_left_out_and_the_connection_test_says_so(self):
        self.configure(reasoning_effort="low")
        for number, refusal in enumerate(
            (
                fail(400, '"llama3" does not support thinking'),
                fail(400, "Unrecognized request argument supplied: reasoning_effort"),
                fail(400, "Unsupported value: 'low' is not supported.", param="reasoning.effort"),
            )
        ):
            self.configure(model=f"{self.id()}-{number}")
            self.assertEqual(self.answer(refusal, say("Fine")), "Fine")
        self.assertEqual(self.sent("reasoning_effort"), ["low", None] * 3)
        self.llm.script(call("ping", {"word": "hello"}))
        result = self.env["res.config.settings"].action_sam_test_connection()
        self.assertIn("does not take this reasoning effort", result["params"]["message"])

    def test_ollama_is_known_by_its_answer_on_any_port(self):
        self.answer(from_ollama("One", 3001))
        self.answer(from_ollama("Two", 3001))
        self.assertEqual((self.sent("reasoning_effort"), self.sent("temperature")), ([None, "none"], [0.2, 0.2]))

    def test_an_answer_to_a_prompt_that_was_cut_is_not_used(self):
        for tokens, attempts in ((2048, 2), (4095, 2), (2050, 2), (260, 1)):
            self.assertIn(f"read only {tokens} tokens", self.failure(*[from_ollama("A guess", tokens)] * attempts))
        self.assertFalse(self.env["ai.message"].search_count([("content", "=", "A guess")]))

    def test_a_whole_prompt_of_a_windows_size_is_answered(self):
        for tokens in (4095, 4096, 4098):
            self.assertEqual(self.answer(from_ollama("Unsure", tokens), from_ollama("Fine", tokens + 17)), "Fine")
            first, second = (messages[0]["content"] for messages in self.sent("messages")[-2:])
            self.assertRegex(second.removeprefix(first), r"^\s+( \.)+$")

    def test_a_prompt_that_was_cut_is_sent_again_with_less_history(self):
        self.llm.script(say("Noted"))
        conversation_id = self.brain().chat("word " * 3000)["conversation_id"]
        answers = from_ollama("A guess", 2500), from_ollama("Fine", 2400)
        self.assertEqual(self.answer(*answers, conversation_id=conversation_id), "Fine")
        self.assertEqual([len(messages) for messages in self.sent("messages")], [2, 4, 2])

    def test_the_time_follows_the_history(self):
        conversation_id = self.converse(call("odoo_search", BELGIUM), say("One"))
        start = fields.Datetime.now()
        for minutes in (1, 24 * 60):
            now = start + timedelta(minutes=minutes)
            self.patch(fields.Datetime, "now", staticmethod(lambda now=now: now))
            self.answer(say("Again"), conversation_id=conversation_id)
        *_first, second, third = self.sent("messages")
        self.assertEqual(third[: len(second) - 1], second[:-1])
        local = fields.Datetime.context_timestamp(self.user.with_user(self.user), now)
        self.assertIn(f"{local:%Y-%m-%d %H:%M}", third[-1]["content"])
