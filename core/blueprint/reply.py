"""Makes the reply an acknowledgement of at most two sentences and one new question, whatever the model wrote."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..names import are_alike, fold, stems
from ..translator import Text, _lt, join
from .answer import Answer
from .apps import App, answers_question
from .document import SECTIONS, Blueprint
from .phases import APPROVAL, DATA, GAPS, open_gaps

QUESTION_MARK = re.compile("[?？؟]")
SENTENCE_END = re.compile(
    r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bM[rs]\.)(?<=[.!…])\s+|(?<=[?。！？؟])(?![?!\"”')*])|\n+"
)
LIST_MARKER = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+", re.MULTILINE)
BUNDLED = re.compile(
    r"[,;] (?:and|also) (?:who|what|which|when|where|how|why|do|does|should|is|are)\b.*", re.IGNORECASE
)
TOPICS = {
    "closing": re.compile(r"\banything\b.*\b(?:else|missing|add|adjust|change)\b|\bfinali[sz]e\b", re.IGNORECASE),
    "exceptions": re.compile(r"\b(?:fails?|errors?|wrong|exceptions?|happens? (?:if|when)|what if)\b", re.IGNORECASE),
    "approvals": APPROVAL,
    "systems": re.compile(r"\b(?:systems?|tools?|apps?|software|platforms?)\b", re.IGNORECASE),
    "data": DATA,
    "human_touchpoints": re.compile(r"\b(?:who|review|notif\w+|alert|person)\b", re.IGNORECASE),
}
# Only a message that is one of these and nothing more. Any other wording, or language, is for the model to report.
CLOSING_WORDS = ("looks good", "that s complete", "thats complete")
WITHHELD_SHOWN = 6
DETOURS = 2  # questions in a row that may run ahead of an empty section


@dataclass(frozen=True)
class Interview:
    """``asked`` holds the questions of the recent messages, oldest first."""

    message: str
    asked: list[str]
    apps: list[App]
    was_complete: bool


def sentences(text: str) -> list[str]:
    parts = (part.strip() for part in SENTENCE_END.split(LIST_MARKER.sub("", text)))
    return [part for part in parts if re.search(r"\w", part)]


def questions_in(text: str) -> list[str]:
    return [sentence for sentence in sentences(text) if QUESTION_MARK.search(sentence[-3:])]


def topic_of(question: str) -> str | None:
    return next((topic for topic, pattern in TOPICS.items() if pattern.search(question)), None)


def is_complete(interview: Interview, answer: Answer, flow_changed: bool) -> bool:
    """The user's word holds until the flow changes again, or the model reports that they took it back."""
    if fold(interview.message) in CLOSING_WORDS:
        return True
    if flow_changed:
        return False
    if answer.userSaysComplete:
        return True
    is_reopened = answer.userSaysComplete is False and bool(answer.followUpQuestion)
    return interview.was_complete and not is_reopened


def acknowledge(answer: Answer, withheld: list[Text], has_changed: bool) -> Text:
    """The model's words, unless part of what it did was not applied: they would claim that too."""
    if withheld:
        parts = join("; ", withheld[:WITHHELD_SHOWN] + ["…"] * (len(withheld) > WITHHELD_SHOWN))
        if has_changed:
            return _lt("I made only part of that change. Not applied: %s.", parts)
        return _lt("I changed nothing. Not applied: %s.", parts)
    if statements := [sentence for sentence in sentences(answer.chatResponse) if not QUESTION_MARK.search(sentence)]:
        return join(" ", statements[:2])
    return _lt("Noted.") if has_changed else _lt("The blueprint stays as it is.")


def choose_question(
    interview: Interview, answer: Answer, blueprint: Blueprint, phase: str, gettext: Callable[..., str]
) -> str:
    """The model's question if it passes, and else our own about the first gap."""
    gaps = open_gaps(blueprint)
    for question in _offered(answer):
        known = _was_asked(question, interview.asked) or answers_question(interview.apps, question)
        if not known and not _strays(question, interview.asked, gaps):
            return question
    stock = [question.translate(gettext) for question in _stock_questions(interview, blueprint, phase)]
    return next((question for question in stock if not _was_asked(question, interview.asked)), stock[-1])


def _offered(answer: Answer) -> list[str]:
    questions = questions_in(answer.followUpQuestion) or sentences(answer.followUpQuestion)[-1:]
    return [_single(question) for question in questions + questions_in(answer.chatResponse)]


def _single(question: str) -> str:
    mark = QUESTION_MARK.search(question)
    body = BUNDLED.sub("", QUESTION_MARK.sub("", question)).rstrip(".!: ")
    return body + (mark.group() if mark else "?")


def _was_asked(question: str, asked: list[str]) -> bool:
    words = stems(question)
    return any(are_alike(question, old) or len(words & stems(old)) >= 0.8 * len(words | stems(old)) for old in asked)


def _strays(question: str, asked: list[str], gaps: list[str]) -> bool:
    """Following up on what the user just said is natural, but the first empty section cannot wait for ever."""
    order = [*GAPS, "closing"]
    first = next((gap for gap in gaps if gap in SECTIONS), None)
    if first is None or len(asked) < DETOURS:
        return False
    return all(topic_of(text) in order[order.index(first) + 1 :] for text in [*asked[-DETOURS:], question])


def _stock_questions(interview: Interview, blueprint: Blueprint, phase: str) -> list[Text]:
    about = {
        "systems": _lt("Which systems or tools does this process touch, apart from Odoo?"),
        "trigger": _lt("What sets this process off: an event, a schedule or someone starting it?"),
        "data": _lt("Which data has to move from one step to the next?"),
        "exceptions": _lt("What should happen when a step fails or something does not match?"),
        "approvals": _lt("Does anyone have to approve something along the way?"),
        "human_touchpoints": _lt("Where should a person review the work or be notified?"),
        "goal": _lt("What result should you have when the process has finished?"),
    }
    gaps = open_gaps(blueprint) if phase != "validation" else []
    if not blueprint.steps:
        gaps = [*(gap for gap in gaps if gap == "systems"), "trigger", "goal", *gaps]
    elif phase == "flow":
        gaps.append("goal")
    if 0 < len(blueprint.steps) < 3:
        about["next"] = _lt("What happens after '%s'?", blueprint.steps[-1].name.rstrip("?"))
        gaps.insert(0, "next")
    just_asked = topic_of(interview.asked[-1]) if interview.asked else None
    # The history holds five replies, so one of these six is always new.
    closing = [
        _lt("Is there anything you would like to add or adjust?"),
        _lt("Is anything still missing from the flow?"),
        _lt("Would you like me to suggest some refinements?"),
        _lt("Does the diagram match how the work is really done?"),
        _lt("Which step would you like to look at more closely?"),
        _lt("Shall we call this blueprint complete?"),
    ]
    return [about[gap] for gap in gaps if gap != just_asked] + closing
