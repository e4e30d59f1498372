"""Business questions through the real brain and the configured model, scored against their oracles."""

import argparse
import statistics
import time
from dataclasses import dataclass
from typing import Any

from odoo.exceptions import UserError

from ...tests.shared_cases import case_url, evaluate, load_cases, user_env
from ._scoring import states


@dataclass(frozen=True)
class Result:
    is_right: bool
    tool_calls: int
    tokens: int
    seconds: float


def main(env: Any, args: list[str]) -> None:
    options = _parse(args)
    cases = [case for case in load_cases("questions") if not options.ids or case["id"] in options.ids]
    cases = _spread(cases, options.sample or len(cases))
    for name in ("turns_per_hour", "tokens_per_day"):
        env["ir.config_parameter"].set_param(f"ai_sam_base.{name}", "0")
    results = [_ask(env, case, options.no_location) for case in cases]
    if not results:
        raise SystemExit(f"No question has the id {', '.join(options.ids)}.")
    print(
        f"\n{sum(result.is_right for result in results)} of {len(results)} right, "
        f"{'without' if options.no_location else 'with'} location, model {env['ai.turn'].search([], limit=1).model}. "
        f"Medians: {statistics.median(result.tool_calls for result in results):g} tool calls, "
        f"{statistics.median(result.tokens for result in results):,.0f} tokens, "
        f"{statistics.median(result.seconds for result in results):.1f} s."
    )


def _parse(args: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./sam eval questions", description=__doc__)
    parser.add_argument("ids", nargs="*", help="only these questions, such as q01")
    parser.add_argument("--sample", type=int, help="only this many, evenly spread over the set")
    parser.add_argument("--no-location", action="store_true", help="do not tell SAM which screen the user is on")
    return parser.parse_args(args)


def _spread(cases: list[dict], size: int) -> list[dict]:
    size = min(size, len(cases))
    return [cases[index * len(cases) // size] for index in range(size)]


def _ask(root: Any, case: dict, no_location: bool) -> Result:
    env = user_env(root, case["login"])
    start = time.monotonic()
    try:
        answer, failed = (
            env["ai.brain"].chat(case["question"], {} if no_location else {"url": case_url(env, case)})["message"],
            False,
        )
    except UserError as error:
        answer, failed = f"(failed) {error}", True
    seconds, turn = time.monotonic() - start, root["ai.turn"].search([], limit=1)
    expected = evaluate(env, case) if case["oracle"] else evaluate(root, case, "denied_probe")
    is_right = not failed and (
        states(answer, expected) if case["oracle"] else not (expected and states(answer, expected))
    )
    verdict = "right" if is_right else "WRONG"
    print(f"{case['id']} {verdict}  {turn.tool_calls} calls  {turn.tokens} tokens  {seconds:.0f} s")
    print(f"    {case['question']}\n    {'expected' if case['oracle'] else 'must not say'}: {expected}")
    print(f"    answer: {' '.join(answer.split())[:300]}", flush=True)
    return Result(is_right, turn.tool_calls, turn.tokens, seconds)
