"""How much of what the questions need the introspector puts in the prompt, and in how many tokens."""

from statistics import median
from typing import Any

from ...core.text import to_json
from ._measure import report
from ._questions import blind_questions, coverage, gpt2_tokens, questions, sam_description


def main(env: Any, args: list[str]) -> None:
    asked = questions(env, ("questions", "everyday"))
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
    user = asked[0].env.user
    user.sudo().group_ids |= env.ref("ai_sam_base.group_sam_changes")  # so that odoo_change is among them
    tools = asked[0].env["ai.brain"].get_tools({})
    [size] = gpt2_tokens([to_json(tools)])
    report(f"GPT-2 tokens of the {len(tools)} tool definitions", f"{size:,}", "at most 2,300", size <= 2300)
