"""Makes the reply a report of what changed and one new question, whatever the model wrote."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from ..names import are_alike, fold, stems
from ..translator import Text, _lt, join
from .answer import Answer
from .apps import App, answers_question
from .document import SECTIONS, Blueprint
from .merge import Merged
from .phases import APPROVAL, DATA, GAPS, open_gaps

# Not the mark of a quoted question, of an address, or of a step's name in the middle of a sentence.
QUESTION_END = re.compile(r"[?؟]+(?=\s*$|\s+[^\sa-zß-ÿ])|？+(?![”」』）])")
# A full stop after a short word may end an abbreviation, and a sentence is rather left long than cut.
SENTENCE_END = re.compile(
    rf"(?:{QUESTION_END.pattern}|[。！]|(?:[!…]|(?<!\b\w)(?<!\b[A-Z]\w)(?<!\b[A-Z]\w\w)\.)(?=\s+[^\sa-zß-ÿ\d])|\n)"
)
LIST_MARKER = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+", re.MULTILINE)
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
PARTS_SHOWN = 6
DETOURS = 2  # questions in a row that may run ahead of an empty section


@dataclass(frozen=True)
class Interview:
    """``asked`` holds the questions of the recent messages, oldest first."""

    message: str
    asked: list[str]
    apps: list[App]
    was_complete: bool


def sentences(text: str) -> list[str]:
    text = LIST_MARKER.sub("", text)
    cuts = [0, *(end.end() for end in SENTENCE_END.finditer(text)), len(text)]
    parts = (text[start:end].strip() for start, end in pairwise(cuts))
    return [part for part in parts if re.search(r"\w", part)]


def questions_in(text: str) -> list[str]:
    return [sentence for sentence in sentences(text) if QUESTION_END.search(sentence)]


def topic_of(question: str) -> str | None:
    return next((topic for topic, pattern in TOPICS.items() if pattern.search(question)), None)


def is_complete(interview: Interview, answer: Answer, flow_changed: bool) -> bool:
    """The user's word holds until the flow changes again, or the model reports that they took it back."""
    if answer.userSaysComplete or fold(interview.message) in CLOSING_WORDS:
        return True
    if flow_changed:
        return False
    is_reopened = answer.userSaysComplete is False and bool(answer.followUpQuestion)
    return interview.was_complete and not is_reopened


def report(merged: Merged, changes: list[Text]) -> Text:
    """``changes`` come from comparing before and after. The model's own account is not shown: nothing can check it."""
    if changes and merged.withheld:
        return _lt("%(done)s. Not applied: %(refused)s.", done=_listed(changes), refused=_listed(merged.withheld))
    if changes:
        return join("", [_listed(changes), "."])
    if merged.withheld:
        return _lt("I changed nothing. Not applied: %s.", _listed(merged.withheld))
    return _lt("The blueprint stays as it is.") if merged.blueprint.steps else _lt("Nothing is drawn yet.")


def _listed(parts: list[Text]) -> Text:
    return join("; ", parts[:PARTS_SHOWN] + ["…"] * (len(parts) > PARTS_SHOWN))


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
    """The follow-up question as it was written. Only a second question in it is set apart, never a part of one."""
    text = answer.followUpQuestion
    ends = [end.end() for end in QUESTION_END.finditer(text)]
    if len(ends) > 1:
        questions = [text[start:end].strip() for start, end in pairwise([0, *ends])]
    elif ends or re.search("[?？؟]", text):
        questions = [text]
    else:
        questions = [text.rstrip(".!: ") + "?"] if text else []
    return questions + questions_in(answer.chatResponse)


def _was_asked(question: str, asked: list[str]) -> bool:
    question = next(iter(questions_in(question)), question)  # as it will be found in the history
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
