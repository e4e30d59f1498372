"""Makes the reply an acknowledgement of at most two sentences and one new question, whatever the model wrote."""

import re
from dataclasses import dataclass

from ..names import are_alike, stems
from ..translator import Translator
from . import intent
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
    """The user's word holds until they change the flow again or take it back."""
    message = interview.message
    reported = answer.userSaysComplete and not answer.followUpQuestion and not flow_changed
    if intent.says_complete(message) or (reported and intent.could_be_complete(message)):
        return True
    if intent.declines(message) and interview.asked and topic_of(interview.asked[-1]) == "closing":
        return True
    return interview.was_complete and not flow_changed and not intent.reopens(message)


def acknowledge(env: Translator, answer: Answer) -> str:
    statements = [sentence for sentence in sentences(answer.chatResponse) if not QUESTION_MARK.search(sentence)]
    return " ".join(statements[:2]) or env._("Noted.")


def choose_question(env: Translator, interview: Interview, answer: Answer, blueprint: Blueprint, phase: str) -> str:
    """The model's question if it passes, and else our own about the first gap."""
    gaps = open_gaps(blueprint)
    for question in _offered(answer):
        known = _was_asked(question, interview.asked) or answers_question(interview.apps, question)
        if not known and not _strays(question, interview.asked, gaps):
            return question
    stock = _stock_questions(env, interview, blueprint, phase)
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


def _stock_questions(env: Translator, interview: Interview, blueprint: Blueprint, phase: str) -> list[str]:
    about = {
        "systems": env._("Which systems or tools does this process touch, apart from Odoo?"),
        "trigger": env._("What sets this process off: an event, a schedule or someone starting it?"),
        "data": env._("Which data has to move from one step to the next?"),
        "exceptions": env._("What should happen when a step fails or something does not match?"),
        "approvals": env._("Does anyone have to approve something along the way?"),
        "human_touchpoints": env._("Where should a person review the work or be notified?"),
        "goal": env._("What result should you have when the process has finished?"),
    }
    gaps = open_gaps(blueprint) if phase != "validation" else []
    if not blueprint.steps:
        gaps = [*(gap for gap in gaps if gap == "systems"), "trigger", "goal", *gaps]
    elif phase == "flow":
        gaps.append("goal")
    just_asked = topic_of(interview.asked[-1]) if interview.asked else None
    # The history holds five replies, so one of these six is always new.
    closing = [
        env._("Is there anything you would like to add or adjust?"),
        env._("Is anything still missing from the flow?"),
        env._("Would you like me to suggest some refinements?"),
        env._("Does the diagram match how the work is really done?"),
        env._("Which step would you like to look at more closely?"),
        env._("Shall we call this blueprint complete?"),
    ]
    return [about[gap] for gap in gaps if gap != just_asked] + closing
