import tracemalloc
from itertools import chain, repeat

from odoo.tests import tagged

from ...core.llm import transport
from ...core.llm.assembly import MAX_CALLS
from ...core.llm.errors import Fault, ModelError
from ...core.llm.types import Prompt
from ..real_servers import wait_for
from ..scripted_model import Answer, as_server_sent, say, tool_call, tool_results
from .common import BELGIUM, HELLO, ProviderCase
from .streams import raw_chunk

MEMORY_CAP = 40_000_000  # bytes


def endless(delta):
    return Answer(events=repeat(as_server_sent(raw_chunk(delta))))


@tagged("post_install", "-at_install", "sam_once")
class TestTransport(ProviderCase):
    def test_a_turn_that_ends_hangs_up_on_a_silent_provider(self):
        for answer in (Answer(silent=True), Answer(events=[raw_chunk({"content": "So"})], silent=True)):
            self.llm.hung_up.clear()
            self.llm.script(answer)
            pieces = self.new_client().complete(Prompt(HELLO, streamed=True))
            while self.llm.queue:
                next(pieces)
            next(pieces)
            pieces.close()
            wait_for(self.llm.hung_up.is_set, "the connection to close")

    def test_a_flood_is_cut_off_in_bounded_memory(self):
        self.complete(say("Warm"))
        self.patch(transport, "PAUSE_SECONDS", 0)
        filler = repeat(b"x" * 65536)
        floods = {
            "one chunk": Answer(events=chain([b'data: {"choices": "'], filler)),
            "a JSON body": Answer(events=filler, headers={"Content-Type": "application/json"}),
            "an error": Answer(events=filler, status=400),
            "text": endless({"content": "word " * 1000}),
            "reasoning": endless({"reasoning_content": "word " * 1000}),
            "details": endless({"reasoning_details": [{"type": "reasoning.encrypted", "data": "x" * 5000}]}),
            "arguments": endless({"tool_calls": [{"index": 0, "function": {"arguments": "x" * 5000}}]}),
            "padding": endless({"padding": "x" * 60_000}),
        }
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        for name, flood in floods.items():
            with self.subTest(name):
                self.llm.hung_up.clear()
                with self.assertRaises(ModelError) as caught:
                    self.complete(flood)
                self.assertIs(caught.exception.fault, Fault.CUT_OFF)
                self.assertLess(tracemalloc.get_traced_memory()[1], MEMORY_CAP)
                wait_for(self.llm.hung_up.is_set, "the connection to close")

    def test_a_reply_ends_at_the_limit_of_calls(self):
        calls = [tool_call("odoo_search", BELGIUM) for _call in range(5000)]
        one_by_one = Answer(deltas=[{"tool_calls": [{**call, "index": index}]} for index, call in enumerate(calls)])
        for answer in (one_by_one, Answer(deltas=[{"tool_calls": calls}])):
            self.assertEqual(self.complete(answer).calls, calls[:MAX_CALLS])
        self.assertEqual(self.answer(one_by_one, say("Enough")), "Enough")
        self.assertEqual(len(tool_results(self.llm.requests[-1])), 10)
