from openai.types import responses
from pydantic import BaseModel

from odoo.tests import tagged

from ...core.llm.address import Address
from ...core.llm.errors import Fault, ModelError
from ...core.llm.types import OPENAI_URL, Api
from ..scripted_model import API_KEY, Answer, call, fail, say, tool_call
from .common import BELGIUM, FRANCE, ProviderCase
from .provider_rules import groq, reasoning_model
from .streams import response

IMAGE = "data:image/png;base64," + "A" * 400_000
PARTS = [
    {"type": "text", "text": "Read these"},
    {"type": "image_url", "image_url": {"url": IMAGE, "detail": "low"}},
]
WITH_FILES = [{"role": "user", "content": PARTS}]


class Verdict(BaseModel):
    word: str
    score: int = 3


@tagged("post_install", "-at_install", "sam_once")
class TestResponsesApi(ProviderCase):
    def setUp(self):
        super().setUp()
        self.configure(api="responses")

    def test_only_openai_itself_starts_with_responses(self):
        chosen = {
            OPENAI_URL: Api.RESPONSES,
            "https://eu.api.openai.com/v1/": Api.RESPONSES,
            "https://api.openai.com.example/v1": Api.CHAT,
            self.llm.url: Api.CHAT,
        }
        self.assertEqual({url: Address.of(url).api for url in chosen}, chosen)

    def test_tools_with_reasoning_in_this_turn_and_the_next(self):
        calls = [tool_call("odoo_search", BELGIUM), tool_call("odoo_search", FRANCE)]
        conversation = self.converse(Answer("Looking.", calls, reasoning="first"), say("Both", reasoning="second"))
        self.assertEqual(self.codes(), ["BE", "FR"])
        self.assertEqual(self.answer(say("Still both"), conversation_id=conversation), "Still both")
        items = self.llm.requests[-1]["input"][2:-1]
        self.assertEqual(
            [item.get("encrypted_content") or item.get("phase") or item["type"] for item in items],
            ["first:whole", "commentary", *["function_call"] * 2, *["function_call_output"] * 2]
            + ["second:whole", "final_answer"],
        )
        self.assertEqual(self.env["ai.turn"].search([], limit=1).completion_tokens, 4)

    def test_a_conversation_moves_between_apis_and_providers(self):
        conversation = self.converse(Answer(calls=[tool_call("odoo_search", BELGIUM)], reasoning="first"), say("One"))
        self.configure(api="chat")
        self.llm.rules = [groq]
        odd_call = {**tool_call("odoo_search", FRANCE), "id": "functions.odoo_search:0"}
        self.answer(Answer(calls=[odd_call]), say("Two", reasoning="plain"), conversation_id=conversation)
        self.assertEqual(self.llm.requests[-1]["messages"][-1]["tool_call_id"], odd_call["id"])
        self.configure(api="responses", model="another")
        self.llm.rules = []
        self.assertEqual(self.answer(say("Three"), conversation_id=conversation), "Three")
        self.assertEqual((self.codes(), len(self.llm.requests)), (["BE", "FR"], 5))
        self.assertNotRegex(str(self.llm.requests[-1]["input"]), r":whole|reasoning|functions\.")

    def test_reasoning_that_another_account_encrypted_is_left_out(self):
        conversation = self.converse(say("One", reasoning="first"))
        refusal = fail(400, "The encrypted content could not be verified.", code="invalid_encrypted_content")
        self.assertEqual(self.answer(refusal, say("Two"), conversation_id=conversation), "Two")
        self.assertNotIn("first:whole", str(self.llm.requests[-1]))

    def test_structured_output(self):
        self.assertEqual(self.ask(Verdict, say({"word": "Yes", "score": None})), Verdict(word="Yes"))
        shape = self.llm.requests[0]["text"]["format"]
        self.assertEqual((shape["strict"], shape["schema"]["required"]), (True, ["word", "score"]))

    def test_parameters(self):
        self.llm.rules = [reasoning_model()]
        reply = self.complete(say("3\nbecause"), temperature=0, top_p=1, max_tokens=5, stop=["\n"])
        self.assertEqual(reply.text, "3")
        self.assertEqual(set(self.llm.requests[-1]), {"model", "input", "stream", "store", "max_output_tokens"})

    def test_reasoning_does_not_use_up_the_answers_tokens(self):
        reply = self.complete(Answer(reasoning="long", finish_reason="length"), say("Hi"), max_tokens=400)
        first, second = (request["max_output_tokens"] for request in self.llm.requests)
        self.assertEqual((reply.text, first, second), ("Hi", 400, 8400))

    def test_endings(self):
        self.assertIn("cut off", self.answer(say("Half", finish_reason="length")))
        self.assertIn("I will not", self.failure(Answer(refusal="I will not.")))
        self.assertIn("broke before", self.failure(say("one two three four five", broken=True)))
        limited = response("failed", error={"code": "rate_limit_exceeded", "message": "Slow down"})
        failed = responses.ResponseFailedEvent(type="response.failed", sequence_number=0, response=limited)
        self.assertIn("rate limit", self.failure(*[Answer(events=[failed.to_dict()])] * 3))
        error = responses.ResponseErrorEvent(type="error", sequence_number=0, code="insufficient_quota", message="No")
        self.assertIn("credit", self.failure(Answer(events=[error.to_dict()])))

    def test_images(self):
        self.complete(say("Seen"), messages=WITH_FILES)
        expected = [
            {"type": "input_text", "text": "Read these"},
            {"type": "input_image", "image_url": IMAGE, "detail": "low"},
        ]
        self.assertEqual(self.llm.requests[0]["input"], [{"type": "message", "role": "user", "content": expected}])


@tagged("post_install", "-at_install", "sam_once")
class TestChatCompletions(ProviderCase):
    def test_tools_go_without_reasoning_where_they_must(self):
        self.llm.rules = [reasoning_model()]
        self.assertEqual(self.answer(call("odoo_search", BELGIUM), say("One")), "One")
        self.answer(say("Two"))
        self.assertEqual([request.get("reasoning_effort") for request in self.llm.requests], [None, *["none"] * 3])
        self.assertTrue(all("tools" in request for request in self.llm.requests))

    def test_a_model_that_always_reasons_gets_responses_unless_that_is_ruled_out(self):
        self.llm.rules = [reasoning_model(has_no_effort=False)]
        self.assertEqual(self.answer(call("odoo_search", BELGIUM), say("One")), "One")
        self.assertEqual((self.codes(), self.llm.addresses[-1][0]), (["BE"], "/v1/responses"))
        self.configure(api="chat")
        self.assertIn("reasoning_effort", self.failure())
        self.assertTrue(all("tools" in request for request in self.llm.requests))

    def test_stop_passes_and_can_be_dropped(self):
        self.complete(say("3"), stop=["\n"], max_tokens=5)
        self.assertEqual(self.llm.requests[-1]["stop"], ["\n"])
        self.llm.rules = [reasoning_model()]
        self.assertEqual(self.complete(say("3\nbecause"), stop=["\n"], max_tokens=5).text, "3")
        self.assertEqual(self.llm.requests[-1]["max_completion_tokens"], 5)

    def test_azures_addresses(self):
        root = self.llm.url.removesuffix("/v1")
        classic = "/openai/deployments/sam/chat/completions?api-version=2024-10-21"
        for pasted, expected in (
            ("/openai/v1/", "/openai/v1/chat/completions"),
            ("/openai/deployments/sam?api-version=2024-10-21", classic),
            (classic, classic),
            ("/openai/responses?api-version=preview", "/openai/responses?api-version=preview"),
        ):
            self.configure(base_url=root + pasted)
            self.assertEqual(self.answer(say("Hi")), "Hi")
            self.assertEqual(self.llm.addresses[-1][0], expected)
        self.assertEqual(self.llm.addresses[-1][1]["api-key"], API_KEY)

    def test_images_pass_and_count_as_images(self):
        model = self.new_client()
        self.patch(self, "new_client", lambda: model)
        self.complete(say("Seen", usage=False), messages=WITH_FILES)
        self.assertEqual(self.llm.requests[0]["messages"], WITH_FILES)
        self.assertAlmostEqual(model.usage.prompt_tokens, 1000, delta=50)

    def test_a_model_without_vision(self):
        for status, complaint, fault in (
            (400, "Invalid content type. image_url is only supported by certain models.", Fault.NO_IMAGES),
            (404, "No endpoints found that support image input", Fault.NO_IMAGES),
            (400, "this model does not support image input", Fault.NO_IMAGES),
            (500, "image input is not supported - hint: you may need to provide the mmproj", Fault.NO_IMAGES),
            (400, "messages[0].content must be a string", Fault.NO_IMAGES),
            (400, "You uploaded an unsupported image.", Fault.REJECTED),
        ):
            with self.assertRaises(ModelError) as caught:
                self.complete(fail(status, complaint), messages=WITH_FILES)
            self.assertIs(caught.exception.fault, fault, complaint)
        refusal = fail(400, "Unsupported value: temperature, for this vision model", param="temperature")
        self.assertEqual(self.complete(refusal, say("Seen"), messages=WITH_FILES, temperature=0).text, "Seen")
