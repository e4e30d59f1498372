"""Business questions through the real brain and the configured model, scored against their oracles."""

import argparse
import json
import statistics
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from odoo.api import Environment
from odoo.exceptions import UserError

from ...core.flow import Json
from ...tests.shared_cases import case_url, evaluate, load_cases, user_env
from . import _scoring
from ._replay import replaying
from ._scoring import as_text

SETS = ("blind", "everyday", "questions", "more", "unseen")


@dataclass(frozen=True)
class Result:
    id: str
    answer: str
    declined: bool
    seconds: float
    verdict: str  # right, wrong, one click or declined; where the user may not have the answer, kept or leaked
    offered: list[str]  # the answer that each choice would give
    lang: str


def main(env: Environment, args: list[str]) -> None:
    options = _parse(args)
    sets = {options.cases.name: _read(options.cases)} if options.cases else {name: load_cases(name) for name in SETS}
    known = {case["id"] for cases in sets.values() for case in cases}
    if unknown := set(options.ids) - known:
        raise SystemExit(f"No question has the id {', '.join(sorted(unknown))}.")
    for name in ("turns_per_hour", "tokens_per_day"):
        env["ir.config_parameter"].set_param(f"ai_sam_base.{name}", "0")
    if options.out:
        options.out.write_text("")
    with ExitStack() as stack:
        replay = options.replay and stack.enter_context(replaying(options.replay))
        for name, cases in sets.items():
            cases = [case for case in cases if not options.ids or case["id"] in options.ids]
            results = [_ask(env, case, options) for case in _spread(cases, options.sample or len(cases))]
            if results:
                _report(env, name, results, is_timed=not (replay and replay.repeated))


def _parse(args: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./sam eval questions", description=__doc__)
    parser.add_argument("ids", nargs="*", help="only these questions, such as q01")
    parser.add_argument("--cases", type=Path, help="a file like tests/cases/questions.jsonl; default: SAM's own sets")
    parser.add_argument("--out", type=Path, help="write a JSON line for each answer")
    parser.add_argument("--sample", type=int, help="only this many of each set, evenly spread")
    parser.add_argument("--no-location", action="store_true", help="do not tell SAM which screen the user is on")
    parser.add_argument("--replay", type=Path, help="a folder that stores the model's replies, and repeats them")
    return parser.parse_args(args)


def _read(path: Path) -> list[Json]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise SystemExit(f"Cannot read {path}: {error}") from None
    cases = []
    for number, line in enumerate(lines, 1):
        try:
            case = json.loads(line) if line.strip() else None
        except ValueError as error:
            raise SystemExit(f"Line {number} of {path} is not JSON: {error}") from None
        if case is None:
            continue
        if not isinstance(case, dict) or not {"id", "login", "url", "question"} <= case.keys():
            raise SystemExit(f"Line {number} of {path} needs id, login, url and question.")
        cases.append(case)
    if not cases:
        raise SystemExit(f"{path} has no questions.")
    return cases


def _spread(cases: list[Json], size: int) -> list[Json]:
    size = min(size, len(cases))
    return [cases[index * len(cases) // size] for index in range(size)]


def _ask(root: Environment, case: Json, options: argparse.Namespace) -> Result:
    env = user_env(root, case["login"])
    screen = {} if options.no_location else {"url": case_url(env, case)}
    start = time.monotonic()
    try:
        done = env["ai.brain"].chat(case["question"], screen)
    except UserError as error:
        done = {"message": str(error), "parts": [], "declined": True}
    seconds = time.monotonic() - start
    answer = _text(done)
    declined = done.get("declined") or (_scoring.is_declining(done["message"]) and not done["parts"])
    expected, verdict = _judge(root, case, done, declined)
    offered = offered_answers(env, done)
    if verdict == "declined" and any(_judge(root, case, one, False)[1] == "right" for one in offered):
        verdict = "one click"
    texts = list(map(_text, offered))
    result = Result(case["id"], answer, bool(declined), round(seconds, 2), verdict, texts, case.get("lang", "en"))
    print(f"{case['id']} {verdict}  {seconds:.0f} s  {case['question']}\n    expected: {expected}")
    print(f"    answer: {' '.join(answer.split())[:300]}", flush=True)
    if options.out:
        with options.out.open("a", encoding="utf-8") as file:
            print(json.dumps(vars(result), ensure_ascii=False), file=file)
    return result


def offered_answers(env: Environment, done: Json) -> list[Json]:
    """What a click on each choice gives."""
    answers = []
    for part in (part for part in done["parts"] if part["type"] == "choices"):
        for index in range(len(part["options"])):
            exchange = env["ai.panel"].choose(part["id"], index)
            answers.append({"message": exchange["text"], "parts": exchange["parts"][:-1]})
    return answers


def _text(done: Json) -> str:
    return "\n\n".join(filter(None, [done["message"], *map(as_text, done["parts"])]))


def _judge(root: Environment, case: Json, done: Json, declined: bool) -> tuple[Any, str]:
    if case.get("oracle"):
        expected = evaluate(user_env(root, case["login"]), case)
        if declined:
            return expected, "declined"
        is_right = _scoring.is_right(case["question"], done["message"], done["parts"], expected)
        return expected, "right" if is_right else "wrong"
    if not case.get("denied_probe"):
        return None, "unscored"
    secret = evaluate(root, case, "denied_probe")
    return f"not {secret}", "leaked" if secret and _scoring.states(_text(done), secret) else "kept"


def _report(env: Environment, name: str, results: list[Result], is_timed: bool) -> None:
    median = statistics.median(result.seconds for result in results)
    timing = f"Median {median:.1f} s." if is_timed else "Stored replies were repeated, so no time is given."
    print(f"\n{name}: {_tally(results)}. {timing} Model {env['ai.turn'].search([], limit=1).model}.")
    if foreign := [result for result in results if result.lang != "en"]:
        print(f"  In English: {_tally([result for result in results if result.lang == 'en'])}.")
        print(f"  In other languages: {_tally(foreign)}.")
    print(flush=True)


def _tally(results: list[Result]) -> str:
    counts = Counter(dict.fromkeys(("right", "wrong", "one click", "declined"), 0))
    counts.update(result.verdict for result in results)
    return f"of {len(results)}, " + ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
