"""What the introspector costs, and how much of what the questions need it puts in the prompt."""

from statistics import median
from typing import Any

from ...core.text import to_json
from ._measure import medians, report, report_ratio, timed, uncached
from ._questions import Question, blind_questions, coverage, gpt2_tokens, questions, sam_description, screens

ROUNDS = 25


def main(env: Any, args: list[str]) -> None:
    asked = questions(env, ("questions", "everyday"))
    times = {(screen.env.user.login, screen.url): _times(screen) for screen in screens(asked)}
    for (login, url), (ours, plain) in times.items() if "--verbose" in args else ():
        report(f"{login} {url}", f"{ours / plain:.2f}x ({ours:.1f} / {plain:.1f} ms)")
    by_ratio = sorted(times.values(), key=lambda pair: pair[0] / pair[1])
    ours, plain = by_ratio[len(by_ratio) // 2]
    report_ratio(f"introspect / fields_get(), median of {len(times)} screens", ours, plain, at_most=2)

    found = coverage(asked, [sam_description(question) for question in asked])
    size = median(found.tokens)
    report("Needed fields listed, of the screen's model", f"{found.own:.1%}", "at least 98%", found.own >= 0.98)
    report("Needed fields listed, of all models", f"{found.overall:.1%}", "at least 95%", found.overall >= 0.95)
    report("Not listed", ", ".join(found.missing) or "none")
    figure = f"{size:,.0f} (largest {max(found.tokens):,})"
    report(f"GPT-2 tokens, median of {len(asked)} questions", figure, "at most 1,200", size <= 1200)
    blind = blind_questions(env)
    found = coverage(blind, [sam_description(question) for question in blind])
    report(
        f"{len(blind)} blind questions: fields of the screen's model",
        f"{found.own:.1%}",
        "at least 98%",
        found.own >= 0.98,
    )
    report("Their GPT-2 tokens, median", f"{median(found.tokens):,.0f} (largest {max(found.tokens):,})")
    tools = asked[0].env["ai.brain"].get_tools({})
    [size] = gpt2_tokens([to_json(tools)])
    report(f"GPT-2 tokens of the {len(tools)} tool definitions", f"{size:,}", "at most 2,000", size <= 2000)


def _times(screen: Question) -> list[float]:
    ours = timed(screen.env["ai.location.introspector"].introspect, {"url": screen.url})
    plain = timed(screen.env[screen.model].fields_get)
    return medians(ROUNDS, uncached(screen.env, ours), uncached(screen.env, plain))
