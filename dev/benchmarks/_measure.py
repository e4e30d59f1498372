"""Timing and reporting. A ratio's sides take turns, so that whatever else the machine does slows them alike."""

import time
from collections.abc import Callable
from statistics import median
from typing import Any

from odoo.http import get_default_session, root

from ...tests.chat_client import Browser
from ...tests.scripted_model import API_KEY, ScriptedModel
from ..process import show

WARM_UP_ROUNDS = 3
ORDER_COLUMNS = ["name", "date_order", "partner_id", "user_id", "amount_total", "state"]

# Runs once, and returns the milliseconds that count.
Sample = Callable[[], float]


def timed(work: Callable[..., object], *arguments: Any) -> Sample:
    def sample() -> float:
        started = time.perf_counter()
        work(*arguments)
        return (time.perf_counter() - started) * 1000

    return sample


def uncached(env: Any, sample: Sample) -> Sample:
    """With an empty record cache, as at the start of a request."""

    def run() -> float:
        env.invalidate_all()
        env.cr.cache.clear()
        return sample()

    return run


def medians(rounds: int, *samples: Sample) -> list[float]:
    table = [[sample() for sample in samples] for _round in range(WARM_UP_ROUNDS + rounds)]
    return [median(column) for column in zip(*table[WARM_UP_ROUNDS:], strict=True)]


def report(label: str, figure: str, target: str = "", holds: bool = True) -> None:
    verdict = f"  [{target}: {'holds' if holds else 'MISSED'}]" if target else ""
    show(f"  {label:<58}{figure}{verdict}")


def report_ratio(label: str, ours: float, baseline: float, at_most: float, unit: str = "ms") -> None:
    figure = f"{ours / baseline:.2f}x ({ours:.1f} / {baseline:.1f} {unit})"
    report(label, figure, f"at most {at_most:g}x", ours <= baseline * at_most)


def browser_of(user: Any, url: str) -> Browser:
    """Logged in without a password, whose hash takes longer than anything measured here."""
    session = root.session_store.new()
    context = dict(user.with_user(user).context_get())
    session.update(get_default_session(), db=user.env.cr.dbname, uid=user.id, login=user.login, context=context)
    session.session_token = user._compute_session_token(session.sid)
    root.session_store.save(session)
    return Browser(url, session.sid)


def ordinary_rpc(browser: Browser) -> Sample:
    """Reads the sales orders as a list view would."""
    return timed(lambda: browser.call("sale.order", "search_read", [], ORDER_COLUMNS, limit=80))


def model_variables(model: ScriptedModel) -> dict[str, str]:
    return {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": API_KEY}
