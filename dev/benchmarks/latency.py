"""From sending a message until the model has its request, in a short and in a long conversation."""

import time
import uuid
from contextlib import closing
from typing import Any

from ...tests.chat_client import Browser
from ...tests.scripted_model import Answer, ScriptedModel, say
from ..process import SetupError
from ..setup.servers import odoo_server
from ._measure import WARM_UP_ROUNDS, Sample, browser_of, medians, model_variables, ordinary_rpc, report_ratio

ROUNDS = 40
LENGTHS = (2, 2000)
SCREEN = {"url": "/odoo/orders"}
ANSWER = "There are **21** confirmed orders, worth $ 28,411.50 before tax. Most of them belong to two customers. " * 3


def main(env: Any, args: list[str]) -> None:
    admin = env.ref("base.user_admin")
    short, long = LENGTHS
    rounds = WARM_UP_ROUNDS + ROUNDS
    conversations = [
        [_conversation(admin, short) for _round in range(rounds)],
        [_conversation(admin, long)] * rounds,
    ]
    env.cr.execute("ANALYZE ai_message")
    env.cr.commit()
    arrivals: list[float] = []

    def answer(_request: Any) -> Answer:
        arrivals.append(time.perf_counter())
        return say("Yes.")

    with (
        closing(ScriptedModel(answer)) as model,
        odoo_server(env.cr.dbname, variables=model_variables(model)) as server,
    ):
        browser = browser_of(admin, server.url)
        rpc, *turns = medians(ROUNDS, ordinary_rpc(browser), *(_turn(browser, ids, arrivals) for ids in conversations))
    for length, turn in zip(LENGTHS, turns, strict=True):
        report_ratio(f"Message to model request / search_read, {length:,} messages", turn, rpc, at_most=5)


def _conversation(user: Any, length: int) -> int:
    env = user.with_user(user).env
    conversation = env["ai.conversation"].create({"name": "Orders"})
    first = conversation._ask("How many orders are there?", env["ai.location.resolver"]._locate(SCREEN))
    questions = first + first.create(first.copy_data() * (length // 2 - 1))
    reply = {"conversation_id": conversation.id, "role": "assistant", "content": ANSWER}
    first.create([{**reply, "question_id": question.id} for question in questions])
    return conversation.id


def _turn(browser: Browser, conversation_ids: list[int], arrivals: list[float]) -> Sample:
    def sample() -> float:
        body = {"context_data": SCREEN, "conversation_id": conversation_ids.pop(), "key": uuid.uuid4().hex}
        started = time.perf_counter()
        last = browser.send(message="Is that more than last month?", **body)
        if last["type"] != "done":
            raise SetupError(f"The turn failed: {last}")
        return (arrivals.pop() - started) * 1000

    return sample
